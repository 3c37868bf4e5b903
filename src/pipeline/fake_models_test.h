#pragma once

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include "core/random.h"
#include "roles/no_models_test.h"
#include "testing/support.h"

namespace blindspot::fakes {

/// Finds whatever is brighter than a threshold.
class BlobDetector : public Detector {
 public:
  explicit BlobDetector(int threshold) : threshold_(threshold) {}
  const std::vector<std::string>& classes() const override { return classes_; }
  int input_size() const override { return 128; }

  Predictions detect(std::span<const Picture> pictures, double /*min_score*/) override {
    Predictions predictions;
    for (const Picture& picture : pictures) {
      cv::Mat blue;
      cv::extractChannel(picture.pixels, blue, 0);
      std::vector<std::vector<cv::Point>> outlines;
      cv::findContours(blue > threshold_, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
      auto& found = predictions.emplace_back();
      for (const auto& outline : outlines) {
        const cv::Rect box = cv::boundingRect(outline);
        found.emplace_back(0, Box(box.x, box.y, box.width, box.height), box.area() / 1e4);
      }
    }
    return predictions;
  }
  std::vector<double> losses(std::span<const Picture> pictures) override {
    std::vector<double> losses;
    for (const Picture& picture : pictures) losses.push_back(100 / cv::mean(picture.pixels)[0]);
    return losses;
  }

 private:
  int threshold_;
  std::vector<std::string> classes_{"blob"};
};

inline constexpr int kSeesDayOnly = 150, kSeesAll = 60, kSeesNothing = 255;

/// Says "Light" or "Heavy" by turns, and after tuning, whichever was chosen more.
class TwoWordRephraser : public Rephraser {
 public:
  std::string fingerprint() const override { return "two words"; }
  Rewrites rewrite(std::span<const RewriteRequest> requests, const AdapterFolder& adapter,
                   const RewriteOptions& options, Progress&) const override {
    const std::string favourite = read_file(adapter.value() / "favourite");
    Rewrites rewrites{.drawn = requests.size() * options.count};
    for (const RewriteRequest& request : requests) {
      auto& prompts = rewrites.prompts.emplace_back();
      for (int i = 0; i < options.count; ++i) {
        prompts.push_back((!favourite.empty()       ? favourite
                           : (request.seed + i) % 2 ? "Light "
                                                    : "Heavy ") +
                          request.condition);
      }
    }
    return rewrites;
  }
  TuneSummary warm_up(std::span<const RewriteRequest>, const AdapterFolder&, const fs::path& out,
                      const TuneOptions&, Progress&) const override {
    write_file(out / "favourite", "");
    return {};
  }
  TuneSummary tune(std::span<const PreferencePair> pairs, const AdapterFolder&, const fs::path& out,
                   const TuneOptions&, Progress&) const override {
    const auto heavy =
        std::ranges::count_if(pairs, [](const auto& pair) { return pair.chosen.starts_with("Heavy"); });
    write_file(out / "favourite", 2 * heavy > std::ssize(pairs) ? "Heavy " : "Light ");
    return {};
  }
};

/// Places an image by its mean colour.
struct ColourEmbedder : ImageEmbedder {
  cv::Mat embed(std::span<const cv::Mat> images) override {
    cv::Mat rows;
    for (const cv::Mat& image : images)
      rows.push_back(cv::Mat(cv::normalize(cv::Vec4f(cv::mean(image) + cv::Scalar(0, 0, 0, 50))).t()));
    return rows;
  }
};

/// Stands in for libtorch, and keeps every job that it is given.
struct FakeModels : NoModels {
  struct Job {
    std::string name;
    int steps;
    std::vector<Sample> samples;
  };
  struct FakeTrainer : Trainer {
    explicit FakeTrainer(FakeModels& owner) : owner(owner) {}
    double seconds_per_step(const TrainJob&, Progress&) override { return 0.5; }
    TrainSummary train(const TrainJob& job, Progress&) override {
      owner.jobs.push_back({job.name, job.steps, {job.train.begin(), job.train.end()}});
      EXPECT_TRUE(job.val.empty());
      const int threshold = job.name.ends_with("grown") ? owner.grown_threshold : kSeesDayOnly;
      write_file(job.output, fmt::format("{} {}", threshold, job.output.stem().string()));
      return {job.steps, std::vector<double>(job.steps, 1)};
    }
    FakeModels& owner;
  };

  std::unique_ptr<Detector> detector(const fs::path& file) override {
    return std::make_unique<BlobDetector>(std::stoi(read_file(file)));
  }
  std::unique_ptr<Trainer> trainer() override { return std::make_unique<FakeTrainer>(*this); }

  std::unique_ptr<Rephraser> rephraser(const RephraserOptions&, Progress&) override {
    if (!has_rephraser) throw Error("it is not cached");
    return std::make_unique<TwoWordRephraser>();
  }

  struct CountingCaptioner : Captioner {
    explicit CountingCaptioner(std::size_t& count) : count(count) {}
    std::vector<std::string> caption(std::span<const cv::Mat> images, const std::string&) override {
      count += images.size();
      return {images.size(), "Two\nblobs."};
    }
    std::size_t& count;
  };
  std::unique_ptr<Captioner> captioner(const std::string&, Progress&) override {
    return std::make_unique<CountingCaptioner>(captioned);
  }

  std::size_t captioned = 0;
  bool has_rephraser = true;
  std::unique_ptr<ImageEmbedder> image_embedder(const std::string& name, Progress& progress) override {
    return can_embed ? std::make_unique<ColourEmbedder>() : NoModels::image_embedder(name, progress);
  }

  bool can_embed = true;
  int grown_threshold = kSeesAll;
  std::vector<Job> jobs;
};

}  // namespace blindspot::fakes
