#include "models/diffusion/scratch.h"

#include "dataset/image.h"
#include "dataset/text.h"
#include "models/diffusion/checkpoint.h"

namespace blindspot {
namespace {

constexpr int kPatch = 4;
constexpr int kLargestSide = 256;
constexpr int kWordWidth = 128;
constexpr int kMostWords = 48;

std::vector<std::string> words_of(const std::string& text) {
  const std::string plain = lower(text);
  const std::vector<std::string_view> words = pieces_of(plain, " \t\r\n_,.;:!?()\"");
  return {words.begin(), words.end()};
}

/// Two rows for each word: what it adds to its own token, and to the next. So "3 cars" is one token.
nn::Weights word_vectors(const PainterTuning& job) {
  nn::Weights vectors;
  const nn::Scope scope = nn::Scope(vectors, torch::kCPU).creating(job.seed);
  for (const CaptionedImage& image : job.images) {
    for (const std::string& word : words_of(image.caption)) {
      scope.buffer(word, {2, kWordWidth}, [](nn::Tensor& tensor, const at::Generator& generator) {
        tensor.normal_(0, 1, generator);
      });
    }
  }
  return vectors;
}

/// It halves its maps until they are about 8 cells across, and attends on all but the largest.
Json unet_settings(int side) {
  std::vector<int> widths = {96, 128, 192, 256};
  while (widths.size() > 2 && (side / kPatch >> (widths.size() - 1)) < 6) widths.pop_back();
  std::vector<std::string> down(widths.size(), "CrossAttnDownBlock2D"),
      up(widths.size(), "CrossAttnUpBlock2D");
  down.front() = "DownBlock2D";
  up.back() = "UpBlock2D";
  return {{"_class_name", "UNet2DConditionModel"},
          {"sample_size", side / kPatch},
          {"in_channels", 3 * kPatch * kPatch},
          {"out_channels", 3 * kPatch * kPatch},
          {"block_out_channels", widths},
          {"down_block_types", down},
          {"up_block_types", up},
          {"layers_per_block", 1},
          {"norm_num_groups", 8},
          {"attention_head_dim", 4},
          {"cross_attention_dim", kWordWidth}};
}

}  // namespace

void write_scratch_model(const PainterTuning& job) {
  const int own_side = std::sqrt(read_image(job.images.front().image).total());
  const nn::Config unet = {unet_settings(job.side.value_or(std::clamp(own_side, 2 * kPatch, kLargestSide)))};
  const auto write = [&](const char* name, const Json& json) { write_file(job.out / name, pretty(json)); };
  write("model_index.json",
        {{"_class_name", "StableDiffusionPipeline"}, {"usual_steps", 20}, {"usual_guidance", 2}});
  // Pixels are so redundant that a picture's layout is settled at much noise: hence the shift. Predicting the
  // image is easier than carrying the noise through a narrow network.
  write("scheduler/scheduler_config.json", {{"_class_name", "FlowMatchEulerDiscreteScheduler"},
                                            {"shift", 3},
                                            {"prediction_type", "sample"},
                                            {"clip_sample", true}});
  write("vae/config.json", {{"_class_name", "PixelPatches"}, {"patch_size", kPatch}});
  write("text_encoder/config.json", {{"_class_name", "WordVectors"}});
  write("unet/config.json", unet.settings);
  nn::write_weights(job.out / "text_encoder/model.safetensors", word_vectors(job));

  nn::Weights weights;
  nn::denoiser(nn::Scope(weights, torch::kCPU).creating(job.seed), unet);
  weights.at("conv_out.weight").zero_();
  nn::write_weights(job.out / "unet" / fmt::format("{}.safetensors", kDiffusersWeights), weights);
}

nn::Conditions encode_words(const nn::Weights& vectors, const std::string& prompt) {
  const nn::Tensor tokens = torch::zeros({kMostWords + 1, kWordWidth});
  int count = 0;
  for (const std::string& word : words_of(prompt)) {
    if (count < kMostWords && vectors.tensors.contains(word))
      tokens.narrow(0, count++, 2).add_(vectors.at(word, {2, kWordWidth}));
  }
  // The words are repeated to one length, since padding would draw attention away from them.
  return {tokens.index_select(0, torch::arange(kMostWords) % std::max(count, 1)).unsqueeze(0)};
}

}  // namespace blindspot
