#pragma once

#include <optional>

#include "core/progress.h"
#include "models/vision/pixels.h"
#include "nn/language/decoder.h"
#include "roles/perception.h"
#include "text/tokenizer.h"

namespace blindspot {

/// SmolVLM (Marafioti et al., arXiv:2504.05299). It sees each image whole, as one tile, and always takes the
/// likeliest token.
class NativeCaptioner : public Captioner {
 public:
  /// `model` is a Hugging Face id or a folder.
  NativeCaptioner(const std::string& model, torch::Device device, Progress& progress);

  std::vector<std::string> caption(std::span<const cv::Mat> images, const std::string& instruction) override;

  /// Gives the embeddings that stand for an image in a prompt: [images, tokens, width].
  const Viewer& viewer() const { return viewer_; }
  const nn::Decoder& decoder() const { return *decoder_; }
  /// The prompt of a batch's image, whose own tokens are numbered on from the vocabulary.
  Tokens prompt(int image, const std::string& instruction) const;

 private:
  std::string wording(const Tokens& answer) const;

  std::optional<Tokenizer> tokenizer_;
  std::optional<nn::Decoder> decoder_;
  Viewer viewer_;
  int image_tokens_ = 0;
  int end_of_turn_ = 0;
};

}  // namespace blindspot
