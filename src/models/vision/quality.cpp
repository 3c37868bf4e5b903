#include "models/pretrained.h"
#include "models/vision/pixels.h"
#include "models/vision/vision.h"
#include "nn/vision/clip_resnet.h"
#include "nn/vision/clip_text.h"
#include "remote/hub.h"
#include "text/encoder_tokenizer.h"

namespace blindspot {
namespace {

/// QualiCLIP (Agnolucci et al., arXiv:2403.11176) stores its seven pairs of prompts already embedded.
constexpr const char* kStoredPrompts = "prompts_features";
constexpr double kQualiClipScale = 100;

constexpr int kMinSide = 32;
constexpr double kMaxRatedSide = 2048;  ///< Bounds the memory of each thread.

/// At its own size, as far as the network can take that.
nn::Tensor unscaled(const cv::Mat& image) {
  const double scale = std::min(1.0, kMaxRatedSide / std::max(image.cols, image.rows));
  const auto side = [&](int pixels) { return std::max(kMinSide, cvRound(pixels * scale)); };
  return resampled(image, {side(image.cols), side(image.rows)}, Filter::bicubic);
}

nn::Tensor unit(const nn::Tensor& rows) {
  return rows / rows.norm(2, 1, /*keepdim=*/true);
}

/// How many blocks `scope` holds, each of which has the tensor `mark`.
int depth(const nn::Scope& scope, const std::string& mark) {
  int count = 0;
  while ((scope / count).has(mark)) ++count;
  return count;
}

nn::ClipResNetConfig resnet_config(const nn::Scope& visual) {
  nn::ClipResNetConfig config = {.width = visual.shape("conv3.weight").at(0),
                                 .embedding = visual.shape("attnpool.c_proj.weight").at(0)};
  for (int stage = 0; stage < std::ssize(config.depths); ++stage)
    config.depths[stage] = std::max(1, depth(visual / fmt::format("layer{}", stage + 1), "conv1.weight"));
  return config;
}

/// OpenAI's text encoder under the names of transformers.
nn::Weights renamed_text(const nn::Weights& clip, int layers) {
  nn::Weights text = {.tensors = {{"embeddings.position_embedding.weight", clip.at("positional_embedding")}},
                      .origin = clip.origin};
  text.insert("embeddings.token_embedding.", clip.under("token_embedding."));
  text.insert("final_layer_norm.", clip.under("ln_final."));
  for (int layer = 0; layer < layers; ++layer) {
    const nn::Weights block = clip.under(fmt::format("transformer.resblocks.{}.", layer));
    const std::string prefix = fmt::format("encoder.layers.{}.", layer);
    for (const auto& [from, to] : {std::pair{"ln_1.", "layer_norm1."},
                                   {"ln_2.", "layer_norm2."},
                                   {"attn.out_proj.", "self_attn.out_proj."},
                                   {"mlp.c_fc.", "mlp.fc1."},
                                   {"mlp.c_proj.", "mlp.fc2."}}) {
      text.insert(prefix + to, block.under(from));
    }
    for (const std::string kind : {"weight", "bias"}) {
      const std::vector<nn::Tensor> thirds = block.at("attn.in_proj_" + kind).chunk(3);
      for (int i = 0; i < 3; ++i)
        text.tensors[fmt::format("{}self_attn.{}_proj.{}", prefix, "qkv"[i], kind)] = thirds.at(i);
    }
  }
  return text;
}

/// CLIP-IQA's one pair of prompts, times the scale of its logits.
nn::Tensor good_and_bad(nn::Weights& clip, const EncoderTokenizer& tokenizer, std::int64_t embedding) {
  const nn::Scope scope(clip, torch::kCPU);
  const int width = clip.at("ln_final.weight").numel();
  const int layers = depth(scope / "transformer.resblocks", "ln_1.weight");
  const nn::ClipTextConfig config = {
      {width, 4 * width, layers, std::max(1, width / nn::kClipHeadWidth), 1e-5, "quick_gelu"},
      static_cast<int>(clip.at("token_embedding.weight").size(0)),
      static_cast<int>(clip.at("positional_embedding").size(0))};
  nn::Weights renamed = renamed_text(clip, layers);
  const nn::ClipText text({renamed, torch::kCPU}, config);
  const auto pooled = [&](const char* prompt) {
    return text(torch::tensor(tokenizer.encode(prompt, config.positions)).unsqueeze(0)).pooled;
  };
  const nn::Tensor projection = clip.at("text_projection", {width, embedding}).to(torch::kFloat);
  return unit(torch::cat({pooled("Good photo."), pooled("Bad photo.")}).mm(projection)) *
         clip.at("logit_scale").to(torch::kFloat).exp();
}

class ClipRater : public QualityRater {
 public:
  explicit ClipRater(Viewer viewer) : viewer_(std::move(viewer)) {}

  std::vector<double> rate(std::span<const cv::Mat> images) override {
    if (images.empty()) return {};
    const nn::Tensor scores = viewer_(images).to(torch::kCPU, torch::kDouble);
    return {scores.data_ptr<double>(), scores.data_ptr<double>() + scores.numel()};
  }

 private:
  Viewer viewer_;
};

fs::path weights_file(const std::string& model, Progress& progress) {
  if (fs::is_regular_file(model)) return model;
  if (model == "qualiclip" && !fs::exists(model)) {
    throw Error(
        "QualiCLIP's weights are published only as a Python pickle; save them as a safetensors file, as "
        "docs/vision.md shows, and name that file");
  }
  const auto open_clip = find_model_file(model, "open_clip_model.safetensors", progress);
  return open_clip ? *open_clip : fetch_weights(model, progress);
}

}  // namespace

std::unique_ptr<QualityRater> load_quality_rater(const std::string& name, torch::Device device,
                                                 Progress& progress) {
  const std::string model = name == "clip-iqa" ? "timm/resnet50_clip.openai" : name;
  nn::Weights weights = nn::read_weights(weights_file(model, progress));
  const bool tuned = weights.tensors.contains(kStoredPrompts);
  const nn::Scope visual = nn::Scope(weights, device) / (tuned ? "clip_model.visual" : "visual");
  if (!visual.has("attnpool.c_proj.weight"))
    throw Error("{} is neither CLIP with a ResNet, under OpenAI's tensor names, nor QualiCLIP", model);
  const nn::ClipResNetConfig config = resnet_config(visual);

  nn::Tensor prompts;  // [2 × pairs, embedding]: the good one of each pair comes first.
  if (tuned) {
    const std::int64_t pairs = weights.at(kStoredPrompts).numel() / config.embedding / 2;
    prompts = weights.at(kStoredPrompts, {2 * pairs, config.embedding}).to(torch::kFloat) * kQualiClipScale;
  } else {
    const std::string folder =
        fs::is_regular_file(model) ? fs::absolute(model).parent_path().string() : model;
    prompts = good_and_bad(weights, EncoderTokenizer::read(model_file(folder, "tokenizer.json", progress)),
                           config.embedding);
  }
  const nn::Layer chance_of_good = [prompts = prompts.to(device)](const nn::Tensor& embeddings) {
    return torch::linear(unit(embeddings), prompts).unflatten(1, {-1, 2}).softmax(2).select(2, 0).mean(1);
  };
  const nn::Layer as_clip_was_trained =
      standardiser({0.48145466, 0.4578275, 0.40821073}, {0.26862954, 0.26130258, 0.27577711}, device);
  return std::make_unique<ClipRater>(Viewer{
      unscaled, nn::chain({as_clip_was_trained, nn::clip_resnet(visual, config), chance_of_good}), device});
}

}  // namespace blindspot
