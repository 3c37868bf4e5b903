// painter_probe JOB OUT: paints the requests of a JSON file, and writes the images as the decoder gave them
// to a safetensors file.

#include "dataset/image.h"
#include "models/diffusion/native_painter.h"

int main(int /*argc*/, char** argv) {
  using namespace blindspot;
  const Json job = Json::parse(read_file(argv[1]));
  std::vector<PaintRequest> requests;
  for (const Json& given : job.at("requests")) {
    PaintRequest& request =
        requests.emplace_back(given.at("prompt"), given.at("negative"),
                              cv::Size(given.at("width"), given.at("height")), given.at("seed"));
    if (given.contains("image")) request.image = read_image(given["image"]);
    if (given.contains("mask")) cv::extractChannel(read_image(given["mask"]), request.mask, 0);
    request.strength = given.value("strength", 1.0);
  }
  Progress progress;
  NativePainter painter({.model = job.at("model"),
                         .steps = job.at("steps").get<int>(),
                         .guidance = job.at("guidance").get<double>(),
                         .adapters = job.value("adapters", std::vector<fs::path>()),
                         .decoder = job.value("decoder", "")},
                        torch::kCPU, progress);
  nn::Weights images;
  painter.paint_tensors(
      requests,
      [&](std::size_t index, const nn::Tensor& image) { images.tensors[std::to_string(index)] = image; },
      progress);
  nn::write_weights(argv[2], images);
}
