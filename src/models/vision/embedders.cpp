#include <torch/utils.h>

#include <numeric>
#include <regex>

#include "models/pretrained.h"
#include "models/vision/configs.h"
#include "models/vision/processor.h"
#include "models/vision/vision.h"
#include "remote/hub.h"
#include "text/encoder_tokenizer.h"

namespace blindspot {
namespace {

using Family = nn::VitConfig::Family;

constexpr std::size_t kTextsInBatch = 32;
constexpr int kMaxAspect = 8;

cv::Mat unit_rows(const nn::Tensor& rows) {
  const nn::Tensor unit = (rows / rows.norm(2, 1, /*keepdim=*/true)).cpu().contiguous();
  return cv::Mat(unit.size(0), unit.size(1), CV_32F, unit.data_ptr()).clone();
}

/// The processor's square from the centre, once the short side has its length.
nn::Tensor centre(const Processor& processor, const cv::Mat& whole) {
  // The ends of a long strip would be enlarged only to be cut off.
  const int least = std::min(whole.cols, whole.rows);
  const cv::Size kept(std::min(whole.cols, kMaxAspect * least), std::min(whole.rows, kMaxAspect * least));
  const cv::Mat image = whole(cv::Rect((whole.size() - kept) / 2, kept));
  const cv::Size size = kept * processor.shortest_edge / std::max(least, 1);
  return resampled(image, size, processor.filter)
      .narrow(1, (size.height - processor.crop) / 2, processor.crop)
      .narrow(2, (size.width - processor.crop) / 2, processor.crop);
}

nn::VitConfig embedder_config(const Json& json) {
  const std::string type = model_type(json, {"dinov2", "clip", "clip_vision_model"}, "an image embedder");
  return vit_config(type == "dinov2" ? Family::dinov2 : Family::clip, json.value("vision_config", json));
}

/// To [batch, width]. CLIP's goes on into the space that it shares with text, if the weights have that layer.
nn::Layer class_token(const nn::Scope& scope, const nn::VitConfig& config) {
  nn::Scope inner = scope;
  if (scope.has("vision_model.post_layernorm.weight")) inner = scope / "vision_model";
  if (scope.has("dinov2.layernorm.weight")) inner = scope / "dinov2";
  std::vector<nn::Layer> layers = {nn::Vit(inner, config), [](const nn::Tensor& x) { return x.squeeze(1); }};
  if (const nn::Scope last = scope / "visual_projection"; last.has("weight"))
    layers.push_back(nn::linear(last, config.encoder.width, last.shape("weight").at(0), /*biased=*/false));
  return nn::chain(layers);
}

class VitEmbedder : public ImageEmbedder {
 public:
  explicit VitEmbedder(Viewer viewer) : viewer_(std::move(viewer)) {}

  cv::Mat embed(std::span<const cv::Mat> images) override {
    return images.empty() ? cv::Mat() : unit_rows(viewer_(images));
  }

 private:
  Viewer viewer_;
};

/// Whether a text is its first token, and not the mean of all.
bool pools_first(const Json& pooling) {
  const std::string mode = pooling.value("pooling_mode", "");
  if (mode == "cls" || is_set(pooling, "pooling_mode_cls_token")) return true;
  if (mode == "mean" || is_set(pooling, "pooling_mode_mean_tokens")) return false;
  throw Error("only pooling by the mean or the first token is supported");
}

class BertEmbedder : public TextEmbedder {
 public:
  BertEmbedder(const std::string& model, const nn::Scope& scope, const nn::BertConfig& config,
               Progress& progress)
      : tokenizer_(EncoderTokenizer::read(model_file(model, "tokenizer.json", progress))),
        bert_(scope.has("bert.embeddings.word_embeddings.weight") ? scope / "bert" : scope, config),
        device_(scope.device()),
        limit_(config.positions) {
    if (const auto file = find_model_file(model, "1_Pooling/config.json", progress))
      pools_first_ = from_json_file(*file, pools_first);
    if (const auto file = find_model_file(model, "sentence_bert_config.json", progress)) {
      limit_ = from_json_file(*file, [&](const Json& json) {
        return is_set(json, "max_seq_length") ? std::min(limit_, size_of(json, "max_seq_length")) : limit_;
      });
    }
  }

  cv::Mat embed(std::span<const std::string> texts) override {
    if (texts.empty()) return {};
    const torch::InferenceMode inference;
    std::vector<nn::Tensor> tokens;
    tokens.reserve(texts.size());
    for (const std::string& text : texts) tokens.push_back(torch::tensor(tokenizer_.encode(text, limit_)));
    // Texts of like length go together, so that little is padding.
    std::vector<std::int64_t> order(texts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::int64_t i) { return tokens[i].numel(); });

    std::vector<nn::Tensor> rows;
    for (std::size_t first = 0; first < order.size(); first += kTextsInBatch) {
      std::vector<nn::Tensor> batch;
      for (std::size_t i = first; i < std::min(first + kTextsInBatch, order.size()); ++i)
        batch.push_back(tokens[order[i]]);
      rows.push_back(pooled(batch));
    }
    return unit_rows(torch::cat(rows).cpu().index_select(0, torch::tensor(order).argsort()));
  }

 private:
  /// At any length, since each row is scaled afterwards.
  nn::Tensor pooled(at::TensorList texts) const {
    const nn::Tensor tokens = torch::pad_sequence(texts, /*batch_first=*/true, -1).to(device_);
    const nn::Tensor present = tokens >= 0;
    const nn::Tensor states = bert_(tokens.clamp_min(0), present);
    return pools_first_ ? states.select(1, 0).clone() : (states * present.unsqueeze(2)).sum(1);
  }

  EncoderTokenizer tokenizer_;
  nn::Bert bert_;
  torch::Device device_;
  int limit_;  ///< In tokens.
  bool pools_first_ = false;
};

}  // namespace

std::unique_ptr<ImageEmbedder> load_image_embedder(const std::string& name, torch::Device device,
                                                   Progress& progress) {
  std::smatch sized;
  const std::string model =
      std::regex_match(name, sized, std::regex(R"((.+)@(\d{1,3})px)")) ? sized[1] : name;
  nn::VitConfig config = from_json_file(model_file(model, "config.json", progress), embedder_config);
  Processor processor = read_processor(model, progress);
  if (!sized.empty()) processor.crop = processor.shortest_edge = std::stoi(sized[2]);
  if (processor.crop < config.patch || processor.crop > processor.shortest_edge)
    throw Error("{}: its image processor needs a crop_size between a patch and its shortest_edge", model);
  config.side = processor.crop;
  nn::Weights weights = nn::read_weights(fetch_weights(model, progress));
  return std::make_unique<VitEmbedder>(
      Viewer{std::bind_front(centre, processor),
             nn::chain({standardiser(processor.mean, processor.deviation, device),
                        class_token({weights, device}, config)}),
             device});
}

std::unique_ptr<TextEmbedder> load_text_embedder(const std::string& model, torch::Device device,
                                                 Progress& progress) {
  const nn::BertConfig config =
      from_json_file(model_file(model, "config.json", progress), [](const Json& json) {
        model_type(json, {"bert"}, "a text embedder");
        return bert_config(json);
      });
  nn::Weights weights = nn::read_weights(fetch_weights(model, progress));
  return std::make_unique<BertEmbedder>(model, nn::Scope(weights, device), config, progress);
}

}  // namespace blindspot
