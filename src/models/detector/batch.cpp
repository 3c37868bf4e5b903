#include "models/detector/batch.h"

#include <opencv2/imgproc.hpp>

#include "nn/detector/targets.h"
#include "nn/parallel.h"

namespace blindspot {

cv::Size padded_size(const Picture& picture) {
  return {(picture.pixels.cols + 31) / 32 * 32, (picture.pixels.rows + 31) / 32 * 32};
}

Batch to_batch(std::span<const Picture> pictures, torch::Device device) {
  const cv::Size size = padded_size(pictures.front());
  const nn::Tensor bytes = torch::full({std::ssize(pictures), size.height, size.width, 3}, kPaddingGrey,
                                       torch::dtype(torch::kUInt8).pinned_memory(device.is_cuda()));
  std::vector<std::vector<nn::Target>> targets(pictures.size());
  nn::for_each_index(std::ssize(pictures), [&](std::int64_t i) {
    const auto& [pixels, objects] = pictures[i];
    const cv::Mat slot(size, CV_8UC3, bytes.data_ptr<uchar>() + i * bytes.stride(0));
    cv::cvtColor(pixels, slot(cv::Rect({}, pixels.size())), cv::COLOR_BGR2RGB);
    for (const Object& object : objects) {
      const Box& box = object.box;
      targets[i].push_back({{float(box.x), float(box.y), float(box.right()), float(box.bottom())},
                            object.label,
                            object.ignore});
    }
  });
  return {bytes, nn::pack_targets(targets)};
}

nn::Tensor to_images(const nn::Tensor& bytes) {
  return bytes.to(torch::kFloat32).div_(255).permute({0, 3, 1, 2});
}

}  // namespace blindspot
