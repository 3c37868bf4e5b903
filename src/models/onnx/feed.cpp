#include "models/onnx/feed.h"

#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "dataset/image.h"
#include "models/detector/batch.h"
#include "models/vision/pixels.h"

namespace blindspot::onnx {
namespace {

cv::Size content_size(const Card& card, cv::Size image) {
  if (card.resize == Resize::none) return image;
  if (card.resize == Resize::stretch) return card.size;
  cv::Size2d room = card.size;
  if (card.resize == Resize::fit && !card.fixed && (room.width < room.height) != (image.width < image.height))
    std::swap(room.width, room.height);
  const double scale = std::min(room.width / image.width, room.height / image.height);
  // transformers rounds the long side down.
  const auto side = [&](int pixels) {
    const bool down = card.layout == Layout::queries && pixels == std::max(image.width, image.height);
    return std::max(1, down ? cvFloor(pixels * scale + 1e-9) : cvRound(pixels * scale));
  };
  return {side(image.width), side(image.height)};
}

/// Each family is resized as its own code does it, since small objects' scores depend on that.
Tensor resize(const Card& card, const cv::Mat& image, cv::Size size) {
  if (card.layout == Layout::queries) return resampled(image, size, Filter::bilinear);
  cv::Mat pixels;
  if (card.resize == Resize::fit) pixels = resized({image}, std::max(size.width, size.height)).pixels;
  if (pixels.size() != size || !pixels.isContinuous()) cv::resize(image, pixels = cv::Mat(), size);
  return torch::from_blob(pixels.data, {1, size.height, size.width, 3}, torch::kUInt8).clone();
}

Tensor other_input(const Session& session, const Port& port, const Pass& pass, std::int64_t batch) {
  if (port.name == "orig_target_sizes")
    return torch::tensor({pass.canvas.width, pass.canvas.height}).expand({batch, 2});
  if (port.name == "pixel_mask" && port.shape.size() == 3) {
    return torch::ones({batch, port.shape[1] > 0 ? port.shape[1] : pass.canvas.height,
                        port.shape[2] > 0 ? port.shape[2] : pass.canvas.width});
  }
  throw Error("{} takes {}; beside the image, only pixel_mask and orig_target_sizes are known",
              session.file.string(), to_string(session.inputs));
}

}  // namespace

Box Pass::in_image(const Box& box) const {
  return intersection(box.moved(-content.x, -content.y)
                          .scaled(1.0 * image.width / content.width, 1.0 * image.height / content.height),
                      Box(0, 0, image.width, image.height));
}

Pass feed(const Session& session, const Card& card, const cv::Mat& image) {
  const cv::Size size = content_size(card, image.size());
  const auto padded = [&](int side) { return (side + card.stride - 1) / card.stride * card.stride; };
  Pass pass{.image = image.size(),
            .canvas = card.fixed ? card.size : cv::Size(padded(size.width), padded(size.height)),
            .content = {{}, size}};
  if (card.resize == Resize::letterbox) pass.content += cv::Point((pass.canvas - size) / 2);

  Tensor pixels = torch::full({1, 3, pass.canvas.height, pass.canvas.width}, kPaddingGrey, torch::kFloat32);
  const Tensor bgr = resize(card, image, size).permute({0, 3, 1, 2});
  pixels.narrow(2, pass.content.y, size.height).narrow(3, pass.content.x, size.width) =
      card.bgr ? bgr : bgr.flip(1);
  const Port& port = session.inputs[0];
  if (c10::isFloatingType(port.type))
    pixels = standardiser(card.mean, card.deviation, torch::kCPU)(pixels.div_(255));

  // A model that insists on a batch gets copies.
  const std::int64_t batch = port.shape.size() == 4 ? std::max<std::int64_t>(port.shape[0], 1) : 1;
  std::vector<Tensor> inputs{port.shape.size() == 4 ? pixels.expand({batch, -1, -1, -1}) : pixels[0]};
  for (const Port& other : session.inputs | std::views::drop(1))
    inputs.push_back(other_input(session, other, pass, batch));
  pass.outputs = session.run(std::move(inputs));
  return pass;
}

}  // namespace blindspot::onnx
