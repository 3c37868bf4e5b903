// vision_probe TASK DEVICE MODEL OUT INPUT...: runs a model, and writes its results to a safetensors
// file. The inputs are image files, but for the tasks "texts", which takes the texts, and "clip_text", which
// takes a safetensors file of tokens. "caption" takes its instruction first, and also prints the captions.

#include <torch/utils.h>

#include "core/parallel.h"
#include "core/team.h"
#include "models/pretrained.h"
#include "models/vision/captioner.h"
#include "models/vision/configs.h"
#include "models/vision/detr_detector.h"
#include "roles/models.h"

namespace blindspot {
namespace {

using Inputs = std::span<const std::string>;

std::vector<cv::Mat> read_images(Inputs files) {
  std::vector<cv::Mat> images(files.size());
  parallel_for(files.size(), [&](std::size_t i) { images[i] = read_image(files[i]); });
  return images;
}

nn::Weights rows(const cv::Mat& matrix) {
  return {{{"rows", torch::from_blob(matrix.data, {matrix.rows, matrix.cols}).clone()}}};
}

nn::Weights clip_text(const fs::path& model, const fs::path& tokens) {
  nn::Weights weights = nn::read_weights(model / "model.safetensors");
  const nn::ClipText network({weights, torch::kCPU}, from_json_file(model / "config.json", clip_text_config));
  const auto [states, pooled] = network(nn::read_weights(tokens).at("tokens"));
  return {{{"states", states}, {"pooled", pooled}}};
}

/// The logits after each token of the last image's prompt.
nn::Weights caption(NativeCaptioner captioner, const std::string& instruction,
                    std::span<const cv::Mat> images) {
  fmt::print("{}", pretty(captioner.caption(images, instruction)));
  const torch::InferenceMode inference;
  const nn::Decoder& decoder = captioner.decoder();
  const Tokens prompt = captioner.prompt(0, instruction);
  nn::TokenTree tree;
  tree.add(nn::TokenTree::kRoot, prompt);
  const nn::Pass pass = nn::pass_over(tree, 0, tree.size());
  const nn::Tensor embedded = decoder.embed(pass, captioner.viewer()(images.last(1))[0]);
  const nn::Tensor states = decoder.run(embedded, pass, 0, decoder.config().layers, {});
  return {{{"logits", decoder.logits(states, std::vector<Tokens>(prompt.size())).values}}};
}

nn::Weights run(const std::string& task, torch::Device device, const std::string& model, Inputs inputs) {
  const std::unique_ptr<Models> models(blindspot_open_models({.device = device.str()}, team()));
  Progress quiet;
  if (task == "clip_text") return clip_text(model, inputs[0]);
  if (task == "texts") return rows(models->text_embedder(model, quiet)->embed(inputs));
  if (task == "caption") return caption({model, device, quiet}, inputs[0], read_images(inputs.subspan(1)));
  const std::vector<cv::Mat> images = read_images(inputs);
  if (task == "images") return rows(models->image_embedder(model, quiet)->embed(images));
  if (task == "detr") return {{{"rows", DetrDetector(model, device, quiet).viewer()(images)}}};
  return {{{"scores", torch::tensor(models->quality_rater(model, quiet)->rate(images))}}};
}

}  // namespace
}  // namespace blindspot

int main(int argc, char** argv) {
  const std::vector<std::string> inputs(argv + 5, argv + argc);
  blindspot::nn::write_weights(argv[4], blindspot::run(argv[1], torch::Device(argv[2]), argv[3], inputs));
}
