#pragma once

#include "core/json.h"
#include "nn/vision/clip_text.h"

// From the config.json files of transformers. A setting that a file leaves out has that library's default.

namespace blindspot {

/// Under the keys that CLIP, SigLIP, DINOv2 and BERT share.
nn::EncoderConfig encoder_config(const Json& json);

nn::ClipTextConfig clip_text_config(const Json& given);

}  // namespace blindspot
