#pragma once

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "core/random.h"
#include "roles/no_models_test.h"
#include "testing/support.h"

namespace blindspot {

/// Two white squares on a dark, uneven ground.
inline Picture blobs(std::uint64_t seed, cv::Size size) {
  Random random(seed);
  Picture picture{cv::Mat(6, 8, CV_8UC3)};
  cv::RNG(random.bits()).fill(picture.pixels, cv::RNG::UNIFORM, 5, 95);
  cv::resize(picture.pixels, picture.pixels, size);
  for (const int left : {4, 68}) {
    const cv::Rect box(left + random.index(30), 4 + random.index(60), 20, 20);
    picture.pixels(box) = cv::Scalar::all(230);
    picture.objects.push_back({0, Box(box.x, box.y, box.width, box.height)});
  }
  return picture;
}

inline Sample draw_blobs(const fs::path& file, std::uint64_t seed) {
  const Picture picture = blobs(seed, {128, 96});
  write_image(file, picture.pixels);
  return {.image = file, .name = file.filename(), .width = 128, .height = 96, .objects = picture.objects};
}

/// A painter of blobs and a detector of them, which keep count of their work and of who is in memory.
struct PaintingModels : NoModels {
  struct Resident {
    explicit Resident(PaintingModels& models) : models(models) {
      EXPECT_EQ(models.resident++, 0) << "another model is still loaded";
    }
    ~Resident() { --models.resident; }
    PaintingModels& models;
  };

  struct BlobPainter : Painter, Resident {
    using Resident::Resident;
    std::string name() const override { return "blob painter"; }
    std::string fingerprint() const override { return name(); }
    void paint(std::span<const PaintRequest> requests, const Sink& sink, Progress&) override {
      for (std::size_t i = 0; i < requests.size(); ++i) {
        if (models.requests.size() == models.fails_after) throw Error("the painter broke");
        const PaintRequest& request = models.requests.emplace_back(requests[i]);
        cv::Mat pixels =
            request.image.empty() ? blobs(request.seed, request.size).pixels : request.image.clone();
        if (models.spoil) models.spoil(pixels, request.seed);
        sink(i, pixels);
      }
    }
  };

  struct BlobFinder : Detector, Resident {
    using Resident::Resident;
    const std::vector<std::string>& classes() const override { return models.classes; }
    int input_size() const override { return 128; }
    Predictions detect(std::span<const Picture> pictures, double) override {
      Predictions predictions;
      for (const Picture& picture : pictures) {
        ++models.detected;
        cv::Mat blue;
        cv::extractChannel(picture.pixels, blue, 0);
        std::vector<std::vector<cv::Point>> outlines;
        cv::findContours(blue > 160, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
        auto& found = predictions.emplace_back();
        for (const auto& outline : outlines) {
          const cv::Rect box = cv::boundingRect(outline);
          found.emplace_back(0, Box(box.x, box.y, box.width, box.height), 0.9);
        }
      }
      return predictions;
    }
    std::vector<double> losses(std::span<const Picture> pictures) override {
      return std::vector<double>(pictures.size(), 1);
    }
  };

  std::unique_ptr<Painter> painter(const PainterOptions&, Progress&) override {
    return std::make_unique<BlobPainter>(*this);
  }
  std::unique_ptr<Detector> labeller(const std::string&, Progress&) override { return detector(""); }
  std::unique_ptr<Detector> detector(const fs::path&) override { return std::make_unique<BlobFinder>(*this); }

  std::vector<std::string> classes{"blob"};
  std::optional<std::size_t> fails_after;
  std::function<void(cv::Mat&, std::uint64_t seed)> spoil;
  std::vector<PaintRequest> requests;
  int detected = 0, resident = 0;
};

}  // namespace blindspot
