#include "models/vision/pixels.h"

#include <ATen/Parallel.h>
#include <torch/utils.h>

#include "models/detector/batch.h"

namespace blindspot {
namespace {

/// Eight of DETR's largest images.
constexpr std::int64_t kPixelsInGpuBatch = 9 << 20;

/// Whole rounds go to libtorch's threads, one item to each, within which its operators start none of their
/// own. For the few that are left, the operators share the threads instead.
void each(std::int64_t count, const std::function<void(std::int64_t)>& work) {
  const auto range = [&](std::int64_t begin, std::int64_t end) {
    const torch::InferenceMode inference;
    for (std::int64_t i = begin; i < end; ++i) work(i);
  };
  const std::int64_t whole = count - count % at::get_num_threads();
  at::parallel_for(0, whole, 1, range);
  range(whole, count);
}

}  // namespace

nn::Tensor resampled(const cv::Mat& image, cv::Size size, Filter filter) {
  TORCH_CHECK(image.type() == CV_8UC3 && !image.empty(), "an image must be 8-bit BGR");
  const cv::Mat dense = image.isContinuous() ? image : image.clone();
  const nn::Tensor maps =
      torch::from_blob(dense.data, {1, dense.rows, dense.cols, 3}, torch::kUInt8).permute({0, 3, 1, 2});
  const nn::Tensor result =
      filter == Filter::bilinear
          ? torch::_upsample_bilinear2d_aa(maps, {size.height, size.width}, /*align_corners=*/false)
          : torch::_upsample_bicubic2d_aa(maps, {size.height, size.width}, /*align_corners=*/false);
  return result.permute({0, 2, 3, 1});
}

nn::Layer standardiser(const std::array<float, 3>& mean, const std::array<float, 3>& deviation,
                       torch::Device device) {
  const auto by_channel = [&](at::ArrayRef<float> values) {
    return torch::tensor(values).view({3, 1, 1}).to(device);
  };
  return [shift = by_channel(mean), divisor = by_channel(deviation)](const nn::Tensor& images) {
    return images.sub_(shift).div_(divisor);
  };
}

nn::Tensor Viewer::operator()(std::span<const cv::Mat> images) const {
  const torch::InferenceMode inference;
  const auto run = [&](const nn::Tensor& bgr) { return network(to_images(bgr.to(device).flip(3))); };
  std::vector<nn::Tensor> each_image(images.size());
  // On the CPU a thread takes a whole image, whose maps then stay in that core's cache.
  each(images.size(),
       [&](std::int64_t i) { each_image[i] = device.is_cpu() ? run(frame(images[i])) : frame(images[i]); });
  if (device.is_cpu()) return torch::cat(each_image);

  std::vector<nn::Tensor> results;
  for (at::TensorList rest = each_image; !rest.empty();) {
    const std::size_t most = std::min<std::size_t>(rest.size(), kPixelsInGpuBatch / (rest[0].numel() / 3));
    std::size_t count = 1;
    while (count < most && rest[count].sizes() == rest[0].sizes()) ++count;
    results.push_back(run(torch::cat(rest.slice(0, count))));
    rest = rest.slice(count);
  }
  return torch::cat(results);
}

}  // namespace blindspot
