#pragma once

#include <string>
#include <vector>

#include "core/json.h"
#include "nn/vision/bert.h"
#include "nn/vision/clip_text.h"
#include "nn/vision/detr.h"
#include "nn/vision/vit.h"

// From the config.json files of transformers. A setting that a file leaves out has that library's default.

namespace blindspot {

/// The model's type, which must be one of those that can fill `role`.
std::string model_type(const Json& json, const std::vector<std::string>& known, std::string_view role);

nn::ClipTextConfig clip_text_config(const Json& given);
nn::VitConfig vit_config(nn::VitConfig::Family family, const Json& given);
nn::BertConfig bert_config(const Json& json);
/// All but the backbone's channels.
nn::DetrConfig detr_config(const Json& json);

}  // namespace blindspot
