#pragma once

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "core/random.h"
#include "dataset/io.h"
#include "roles/no_models_test.h"

namespace blindspot {

/// A grey texture with detail at several scales, as a photo has.
inline cv::Mat grey_scene(cv::Size size, std::uint64_t seed) {
  cv::RNG random(seed + 1);
  cv::Mat1f sum(size, 130.0F);
  for (const int cells : {4, 12, 40, 128}) {
    cv::Mat1f noise(cells, cells);
    random.fill(noise, cv::RNG::NORMAL, 0, 40 / std::sqrt(cells));
    cv::resize(noise, noise, size, 0, 0, cv::INTER_CUBIC);
    sum += noise;
  }
  cv::Mat pixels;
  cv::cvtColor(cv::Mat1b(sum), pixels, cv::COLOR_GRAY2BGR);
  return pixels;
}

/// Class 0 is red and class 1 blue.
inline Box draw_thing(cv::Mat& pixels, cv::Rect place, int label = 0) {
  cv::add(pixels(place) / 4, label == 0 ? cv::Scalar(0, 0, 190) : cv::Scalar(190, 0, 0), pixels(place));
  return Box(place.x, place.y, place.width, place.height);
}

/// Calls whatever is colourful a car, and moves its box right by `slip` pixels.
class ColourDetector : public Detector {
 public:
  explicit ColourDetector(int slip) : slip_(slip) {}
  const std::vector<std::string>& classes() const override { return classes_; }
  int input_size() const override { return 128; }
  std::vector<double> losses(std::span<const Picture> pictures) override {
    return std::vector<double>(pictures.size(), 1);
  }

  Predictions detect(std::span<const Picture> pictures, double /*min_score*/) override {
    Predictions predictions;
    for (const Picture& picture : pictures) {
      std::array<cv::Mat, 3> channels;
      cv::split(picture.pixels, channels.data());
      cv::absdiff(channels[0], channels[2], channels[1]);
      std::vector<std::vector<cv::Point>> outlines;
      cv::findContours(channels[1] > 80, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
      auto& found = predictions.emplace_back();
      for (const auto& outline : outlines) {
        const cv::Rect box = cv::boundingRect(outline);
        found.emplace_back(0, Box(box.x + slip_, box.y, box.width, box.height), 0.99);
      }
    }
    return predictions;
  }

 private:
  int slip_;
  std::vector<std::string> classes_{"car", "person"};
};

/// Paints all of every canvas, as a server that ignores its mask does, and spoils some with an extra object.
class CarelessPainter : public Painter {
 public:
  CarelessPainter(double spoilt, std::size_t& count) : spoilt_(spoilt), count_(count) {}
  std::string name() const override { return "careless"; }
  std::string fingerprint() const override { return std::to_string(spoilt_); }
  void paint(std::span<const PaintRequest> requests, const Sink& sink, Progress&) override {
    for (std::size_t i = 0; i < requests.size(); ++i, ++count_) {
      cv::Mat pixels = grey_scene(requests[i].size, requests[i].seed);
      if (Random(requests[i].seed).chance(spoilt_)) draw_thing(pixels, {2, 2, 14, 10});
      sink(i, pixels);
    }
  }

 private:
  double spoilt_;
  std::size_t& count_;
};

/// A labeller's name is its slip, and a painter's is the share that it spoils.
struct StandIns : NoModels {
  std::unique_ptr<Detector> labeller(const std::string& name, Progress&) override {
    return std::make_unique<ColourDetector>(std::isdigit(name[0]) ? std::stoi(name) : 0);
  }
  std::unique_ptr<Painter> painter(const PainterOptions& options, Progress&) override {
    return std::make_unique<CarelessPainter>(std::stod(options.model), painted);
  }
  std::size_t painted = 0;
};

}  // namespace blindspot
