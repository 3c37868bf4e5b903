#include "models/detector/batch.h"

#include <opencv2/imgproc.hpp>

namespace blindspot {

cv::Size padded_size(const Picture& picture) {
  return {(picture.pixels.cols + 31) / 32 * 32, (picture.pixels.rows + 31) / 32 * 32};
}

Batch to_batch(std::span<const Picture> pictures, torch::Device device) {
  const cv::Size size = padded_size(pictures.front());
  const nn::Tensor bytes =
      torch::full({std::ssize(pictures), size.height, size.width, 3}, kPaddingGrey, torch::kUInt8);
  Batch batch;
  for (const Picture& picture : pictures) {
    const cv::Mat slot(size, CV_8UC3, bytes[std::ssize(batch.targets)].data_ptr());
    cv::cvtColor(picture.pixels, slot(cv::Rect({}, picture.pixels.size())), cv::COLOR_BGR2RGB);
    std::vector<nn::Target>& targets = batch.targets.emplace_back();
    for (const Object& object : picture.objects) {
      const Box& box = object.box;
      targets.push_back({{float(box.x), float(box.y), float(box.right()), float(box.bottom())},
                         object.label,
                         object.ignore});
    }
  }
  batch.images = bytes.to(device).to(torch::kFloat32).div_(255).permute({0, 3, 1, 2});
  return batch;
}

}  // namespace blindspot
