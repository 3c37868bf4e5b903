#include "models/vision/captioner.h"

#include <fmt/ranges.h>

#include "models/language/checkpoint.h"
#include "models/pretrained.h"
#include "models/vision/configs.h"
#include "models/vision/processor.h"
#include "nn/gpu/precision.h"
#include "nn/language/sampler.h"
#include "remote/hub.h"
#include "text/unicode.h"

namespace blindspot {
namespace {

constexpr std::size_t kImagesInBatch = 32;
constexpr std::size_t kMaxAnswerTokens = 96;  ///< About 75 words.
constexpr std::size_t kMaxInstructionTokens = 2048;

struct Config {
  nn::VitConfig vision;
  nn::DecoderConfig text;
  int merged = 0;  ///< A square of this many patches a side becomes one token.

  int patches_a_side() const { return vision.side / vision.patch; }
};

Config read_captioner_config(const Json& json) {
  model_type(json, {"idefics3", "smolvlm"}, "a captioner");
  return {vit_config(nn::VitConfig::Family::siglip, json.at("vision_config")),
          decoder_config(json.at("text_config")), size_of(json, "scale_factor")};
}

nn::Layer image_encoder(const nn::Scope& scope, const Config& config) {
  const nn::Vit vit(scope / "vision_model", config.vision);
  const nn::Layer project = nn::linear(scope / "connector.modality_projection.proj",
                                       config.vision.encoder.width * config.merged * config.merged,
                                       config.text.width, /*biased=*/false);
  return [=](const nn::Tensor& images) {
    const nn::MixedPrecision precision(images.device());
    return project(nn::squares_of(vit(images).unflatten(1, {config.patches_a_side(), -1}), config.merged));
  };
}

}  // namespace

NativeCaptioner::NativeCaptioner(const std::string& model, torch::Device device, Progress& progress) {
  const Config config = from_json_file(model_file(model, "config.json", progress), read_captioner_config);
  const Processor processor = read_processor(model, progress);
  tokenizer_ = Tokenizer::read(model_file(model, "tokenizer.json", progress));
  end_of_turn_ = tokenizer_->special("<end_of_utterance>");
  image_tokens_ = (config.patches_a_side() / config.merged) * (config.patches_a_side() / config.merged);

  nn::Weights weights = nn::read_weights(fetch_weights(model, progress));
  weights.insert("model.", weights.under("model.text_model."));
  decoder_.emplace(config.text, [&](const std::string& name, at::IntArrayRef shape) {
    return weights.at(name, shape).to(device, device.is_cpu() ? torch::kFloat : torch::kBFloat16);
  });
  const cv::Size tile(config.vision.side, config.vision.side);
  viewer_ = {[=](const cv::Mat& image) { return resampled(image, tile, processor.filter); },
             nn::chain({standardiser(processor.mean, processor.deviation, device),
                        image_encoder(nn::Scope(weights, device) / "model", config)}),
             device};
}

Tokens NativeCaptioner::prompt(int image, const std::string& instruction) const {
  Tokens tokens = {tokenizer_->special("<|im_start|>")};
  const auto write = [&](std::string_view text) {
    std::ranges::copy(tokenizer_->encode(text), std::back_inserter(tokens));
  };
  const int border = tokenizer_->special("<fake_token_around_image>");
  write("User:");
  tokens.insert(tokens.end(), {border, tokenizer_->special("<global-img>")});
  for (int i = 0; i < image_tokens_; ++i)
    tokens.push_back(decoder_->config().vocabulary + image * image_tokens_ + i);
  tokens.push_back(border);
  write(instruction);
  tokens.push_back(end_of_turn_);
  write("\nAssistant:");
  return tokens;
}

/// On one line. An answer that ran out of tokens loses its unfinished sentence.
std::string NativeCaptioner::wording(const Tokens& answer) const {
  std::string text = tokenizer_->decode(answer);
  if (const std::size_t stop = text.rfind('.'); answer.back() != end_of_turn_ && stop != std::string::npos)
    text.resize(stop + 1);
  while (!is_utf8(text)) text.pop_back();
  return fmt::to_string(fmt::join(words_of(text), " "));
}

std::vector<std::string> NativeCaptioner::caption(std::span<const cv::Mat> images,
                                                  const std::string& instruction) {
  if (tokenizer_->encode(instruction).size() > kMaxInstructionTokens)
    throw Error("the captioner's instruction is over {} tokens long", kMaxInstructionTokens);
  const nn::Rule until_end = [&](const Tokens& answer) -> std::optional<Tokens> {
    if (answer.size() == kMaxAnswerTokens || (!answer.empty() && answer.back() == end_of_turn_)) return {};
    return Tokens();
  };
  const nn::Adapter none;
  std::vector<std::string> captions;
  while (captions.size() < images.size()) {
    const auto batch =
        images.subspan(captions.size(), std::min(kImagesInBatch, images.size() - captions.size()));
    std::vector<nn::Draft> drafts(batch.size());
    for (int i = 0; i < std::ssize(batch); ++i) drafts[i] = {prompt(i, instruction), until_end};
    nn::Sampler sampler(*decoder_, none, {.top_p = 0, .extra = viewer_(batch).flatten(0, 1)});
    for (const Tokens& answer : sampler.write(drafts)) captions.push_back(wording(answer));
  }
  return captions;
}

}  // namespace blindspot
