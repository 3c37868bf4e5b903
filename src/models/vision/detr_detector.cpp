#include "models/vision/detr_detector.h"

#include "models/pretrained.h"
#include "models/vision/configs.h"
#include "models/vision/processor.h"
#include "nn/detector/resnet.h"
#include "remote/hub.h"
#include "roles/mismatch.h"

namespace blindspot {
namespace {

/// The short side at its length, unless the long one would then pass its own. Rounded as in transformers.
nn::Tensor fitted(const Processor& processor, const cv::Mat& image) {
  const double least = std::min(image.cols, image.rows), most = std::max(image.cols, image.rows);
  const double exact = std::min<double>(processor.shortest_edge, processor.longest_edge * least / most);
  const int across = std::max(1, cvRound(exact));
  const int along = across == least ? most : exact * most / least;
  return resampled(image, image.cols < image.rows ? cv::Size(across, along) : cv::Size(along, across),
                   processor.filter);
}

/// boxes: [queries, 4], as `nn::Detr` gives them. scores, labels: [queries].
std::vector<Detection> read_boxes(const nn::Tensor& boxes, const nn::Tensor& scores, const nn::Tensor& labels,
                                  cv::Size2d size, double min_score) {
  const auto box_of = boxes.accessor<float, 2>();
  const auto score_of = scores.accessor<float, 1>();
  const auto label_of = labels.accessor<std::int64_t, 1>();
  std::vector<Detection> found;
  for (std::int64_t query = 0; query < boxes.size(0); ++query) {
    const auto row = box_of[query];
    const Box share = intersection({row[0] - row[2] / 2, row[1] - row[3] / 2, row[2], row[3]}, {0, 0, 1, 1});
    if (score_of[query] >= min_score && !share.empty())
      found.emplace_back(label_of[query], share.scaled(size.width, size.height), score_of[query]);
  }
  std::ranges::stable_sort(found, std::greater(), &Detection::score);
  return found;
}

}  // namespace

DetrDetector::DetrDetector(const std::string& model, torch::Device device, Progress& progress) {
  nn::DetrConfig config = from_json_file(model_file(model, "config.json", progress), [&](const Json& json) {
    model_type(json, {"detr"}, "a labeller that is no detector file");
    for (std::size_t id = 0; id < json.at("id2label").size(); ++id)
      classes_.push_back(json["id2label"].at(std::to_string(id)));
    return detr_config(json);
  });
  const Processor processor = read_processor(model, progress);
  longest_edge_ = processor.longest_edge;
  if (processor.shortest_edge == 0 || longest_edge_ == 0)
    throw Error("{}: its image processor needs a shortest_edge and a longest_edge", model);
  // The ResNet standardises its images itself.
  if (processor.mean != std::array{0.485F, 0.456F, 0.406F} ||
      processor.deviation != std::array{0.229F, 0.224F, 0.225F}) {
    throw Error("{}: only ImageNet's image_mean and image_std are supported", model);
  }

  nn::Weights weights = nn::read_weights(fetch_weights(model, progress));
  const nn::Scope scope(weights, device);
  const nn::Body backbone = nn::resnet(scope / "model.backbone.conv_encoder.model");
  config.channels = backbone.channels.back();
  viewer_ = {std::bind_front(fitted, processor),
             [backbone, detr = nn::Detr(scope, config)](const nn::Tensor& images) {
               return detr(backbone.run(images).back());
             },
             device};
}

Predictions DetrDetector::detect(std::span<const Picture> pictures, double min_score) {
  if (pictures.empty()) return {};
  std::vector<cv::Mat> images;
  images.reserve(pictures.size());
  for (const Picture& picture : pictures) images.push_back(picture.pixels);
  const nn::Tensor rows = viewer_(images).cpu();
  const auto [scores, labels] = rows.slice(2, 4).softmax(2).slice(2, 0, -1).max(2);
  Predictions predictions;
  predictions.reserve(images.size());
  for (std::size_t i = 0; i < images.size(); ++i)
    predictions.push_back(read_boxes(rows[i], scores[i], labels[i], images[i].size(), min_score));
  return predictions;
}

std::vector<double> DetrDetector::losses(std::span<const Picture> pictures) {
  return mismatches(*this, pictures);
}

}  // namespace blindspot
