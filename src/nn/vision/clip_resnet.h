#pragma once

#include <array>

#include "nn/layers/conv.h"

namespace blindspot::nn {

/// The width of an attention head, throughout CLIP.
inline constexpr int kClipHeadWidth = 64;

struct ClipResNetConfig {
  std::int64_t width = 0;  ///< Of the stem's output.
  std::array<int, 4> depths{};
  std::int64_t embedding = 0;
};

/// CLIP's ResNet under OpenAI's tensor names, from standardised images to [batch, embedding]. It shrinks maps
/// by averaging, and ends in attention. That is given no positions, as in CLIP-IQA (Wang et al.,
/// arXiv:2207.12396), so an image may have any size from 32 pixels up.
Layer clip_resnet(const Scope& scope, const ClipResNetConfig& config);

}  // namespace blindspot::nn
