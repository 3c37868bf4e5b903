#include "models/diffusion/networks.h"

#include "models/diffusion/adapter_files.h"
#include "models/diffusion/scratch.h"
#include "models/language/checkpoint.h"
#include "models/pretrained.h"
#include "models/vision/configs.h"
#include "nn/diffusion/t5.h"
#include "nn/language/pass.h"
#include "text/chat.h"
#include "text/encoder_tokenizer.h"

namespace blindspot {
namespace {

using nn::Tensor;

constexpr int kLongPrompt = 512;
/// What `ChatFormat` knows Qwen3's template by.
constexpr const char* kQwenMarks = "<|im_start|> enable_thinking";

Tensor row_of(const Tokens& tokens) {
  return nn::index_tensor(tokens, torch::kCPU).unsqueeze(0);
}

void merge_adapters(nn::Weights& weights, Adapted network, const DiffusionCheckpoint& checkpoint,
                    torch::Device device) {
  for (const fs::path& file : checkpoint.adapters) merge_adapter(weights, network, file, device);
}

TextEncoder clip(const DiffusionCheckpoint& checkpoint, const Habits& habits, torch::Device device) {
  const Part& part = checkpoint.text_encoders.front();
  nn::Weights weights = nn::read_weights(part.weights);
  merge_adapters(weights, Adapted::text_encoder, checkpoint, device);
  return [network = nn::ClipText(nn::Scope(weights, device).typed(habits.type),
                                 from_json_file(part.config.origin, clip_text_config)),
          tokenizer = EncoderTokenizer::read(part.tokenizer)](const std::string& prompt) {
    const auto [states, pooled] = network(row_of(tokenizer.padded(prompt, network.config().positions)));
    return nn::Conditions{states.cpu(), pooled.cpu()};
  };
}

TextEncoder clip_and_t5(const DiffusionCheckpoint& checkpoint, const Habits& habits, torch::Device device) {
  const Part& part = checkpoint.text_encoders.back();
  nn::Weights weights = nn::read_weights(part.weights);
  // FLUX.1-schnell was distilled on prompts of half the length.
  const int length = kLongPrompt / (checkpoint.denoiser.config.flag("guidance_embeds", false) ? 1 : 2);
  return [length, summary = clip(checkpoint, habits, device),
          network = nn::t5_encoder(nn::Scope(weights, device).typed(habits.type), part.config),
          tokenizer = EncoderTokenizer::read(part.tokenizer)](const std::string& prompt) {
    return nn::Conditions{network(row_of(tokenizer.padded(prompt, length))).cpu(), summary(prompt).pooled};
  };
}

/// The prompt as a user's turn in a chat, and the states after three of Qwen3's layers, side by side.
TextEncoder qwen(const DiffusionCheckpoint& checkpoint, torch::Device device) {
  constexpr int kLayersApart = 9;
  const Part& part = checkpoint.text_encoders.front();
  nn::Weights unadaptable;
  merge_adapters(unadaptable, Adapted::text_encoder, checkpoint, device);
  Progress silent;
  nn::Decoder decoder = load_decoder(part.weights.parent_path(), device, silent).decoder;
  if (decoder.config().layers <= 3 * kLayersApart)
    throw Error("{}: it has too few layers", part.config.origin);

  return
      [decoder = std::move(decoder), tokenizer = Tokenizer::read(part.tokenizer)](const std::string& prompt) {
        Tokens tokens = ChatFormat(tokenizer, kQwenMarks).prompt("", prompt);
        tokens.resize(std::min<std::size_t>(tokens.size(), kLongPrompt));
        nn::TokenTree tree;
        tree.pad(tree.add(nn::TokenTree::kRoot, tokens), tokenizer.special("<|endoftext|>"), kLongPrompt);
        const nn::Pass pass = nn::pass_over(tree, 0, kLongPrompt);
        Tensor states = decoder.embed(pass);
        std::vector<Tensor> taps;
        for (int layer = 0; layer < 3 * kLayersApart; layer += kLayersApart)
          taps.push_back(states = decoder.run(states, pass, layer, layer + kLayersApart, {}));
        return nn::Conditions{torch::cat(taps, 1).unsqueeze(0).cpu()};
      };
}

}  // namespace

TextEncoder load_text_encoder(const DiffusionCheckpoint& checkpoint, const Habits& habits,
                              torch::Device device) {
  const Part& first = checkpoint.text_encoders.front();
  if (first.tokenizer.empty()) return std::bind_front(encode_words, nn::read_weights(first.weights));
  if (checkpoint.family == Family::klein) return qwen(checkpoint, device);
  return (checkpoint.family == Family::flux1 ? clip_and_t5 : clip)(checkpoint, habits, device);
}

nn::Autoencoder load_autoencoder(const DiffusionCheckpoint& checkpoint, const Habits& habits,
                                 torch::Device device) {
  const Part& part = checkpoint.autoencoder;
  nn::Weights weights = part.weights.empty() ? nn::Weights() : nn::read_weights(part.weights);
  return nn::autoencoder(nn::Scope(weights, device).typed(habits.type), part.config);
}

nn::Weights load_denoiser_weights(const DiffusionCheckpoint& checkpoint, torch::Device device) {
  nn::Weights weights = nn::read_weights(checkpoint.denoiser.weights);
  merge_adapters(weights, Adapted::denoiser, checkpoint, device);
  return weights;
}

}  // namespace blindspot
