#pragma once

#include <torch/types.h>

#include <memory>
#include <string>

#include "core/progress.h"
#include "roles/perception.h"

// The pretrained networks that look at images and text. `model` is a Hugging Face id or a folder.

namespace blindspot {

/// DINOv2, or the vision transformer of CLIP. `name` is a model, or as in "MODEL@98px" also the size to look
/// at.
std::unique_ptr<ImageEmbedder> load_image_embedder(const std::string& name, torch::Device device,
                                                   Progress& progress);

/// A BERT of sentence-transformers, such as MiniLM.
std::unique_ptr<TextEmbedder> load_text_embedder(const std::string& model, torch::Device device,
                                                 Progress& progress);

/// CLIP's ResNet under OpenAI's tensor names: as QualiCLIP if it has that model's `prompts_features`, and
/// else as CLIP-IQA. `name` may also be a safetensors file, or "clip-iqa" for OpenAI's weights.
std::unique_ptr<QualityRater> load_quality_rater(const std::string& name, torch::Device device,
                                                 Progress& progress);

}  // namespace blindspot
