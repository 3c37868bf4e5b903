#include "pipeline/gates/measures.h"

#include "core/error.h"
#include "core/parallel.h"
#include "metrics/brisque.h"
#include "metrics/flaws.h"
#include "roles/perception.h"

namespace blindspot {
namespace {

constexpr std::size_t kFewestToFit = 8;

struct Limits {
  double usual;      ///< With no real images to go by.
  double strictest;  ///< However alike they are.
  double margin;     ///< Beyond all but the worst twentieth of them.
};

Measure::Function on_each(const std::function<double(const cv::Mat&)>& of) {
  return [of](std::span<const cv::Mat> images) {
    std::vector<double> values(images.size());
    parallel_for(images.size(), [&](std::size_t i) { values[i] = of(images[i]); });
    return values;
  };
}

double fit(const Measure& measure, const Limits& limits, std::vector<double> real) {
  if (real.size() < kFewestToFit) return limits.usual;
  std::ranges::sort(real);
  const std::size_t spared = real.size() / 20;
  return measure.higher_is_better
             ? std::min(limits.strictest, real[spared] - limits.margin)
             : std::max(limits.strictest, real[real.size() - 1 - spared] + limits.margin);
}

/// One less the cosine between each row and the nearest of `real`, but for the `skipped` nearest.
std::vector<double> distances(const cv::Mat& rows, const cv::Mat& real, int skipped) {
  cv::Mat1f cosines = rows * real.t();
  cv::sort(cosines, cosines, cv::SORT_EVERY_ROW | cv::SORT_DESCENDING);
  return cv::Mat1d(1 - cosines.col(skipped));
}

Measure distance_from(std::span<const cv::Mat> real, const GateOptions& options, Models& models,
                      Progress& progress) {
  if (real.size() < kFewestToFit) throw Error("it needs {} real images to compare with", kFewestToFit);
  const std::shared_ptr<ImageEmbedder> embedder = models.image_embedder(options.embedder, progress);
  const cv::Mat known = embedder->embed(real);
  Measure measure{
      .name = "distance",
      .complaint = "it is unlike any real image",
      .of = [=](std::span<const cv::Mat> images) { return distances(embedder->embed(images), known, 0); },
      .spares_hard_cases = !options.max_distance};
  measure.limit = options.max_distance.value_or(fit(measure, {0.8, 0.8, 0.05}, distances(known, known, 1)));
  return measure;
}

}  // namespace

std::vector<Measure> measures_of(const std::string& gate, const GateOptions& options,
                                 std::span<const cv::Mat> real, Models& models, Progress& progress) {
  const auto limited = [&](Measure measure, const Limits& limits, std::optional<double> chosen = {}) {
    measure.limit = chosen ? *chosen : fit(measure, limits, measure.of(real));
    measure.spares_hard_cases = !chosen;
    return measure;
  };
  const auto rated = [&](const std::string& name, const std::string& model, std::optional<double> chosen) {
    if (model.empty()) throw Error("its weights are missing; name them with --{}", gate);
    const std::shared_ptr<QualityRater> rater = models.quality_rater(model, progress);
    const auto rate = [rater](std::span<const cv::Mat> images) { return rater->rate(images); };
    return limited({.name = name, .complaint = "it looks poor", .of = rate, .higher_is_better = true},
                   {0.5, 0.8, 0.05}, chosen);
  };
  const auto contrast = [](const cv::Mat& pixels) {
    cv::Scalar mean, deviation;
    cv::meanStdDev(pixels, mean, deviation);
    return cv::norm(deviation, cv::NORM_INF);
  };

  if (gate == "blank") {
    return {limited({.name = "contrast",
                     .complaint = "it is blank",
                     .of = on_each(contrast),
                     .higher_is_better = true},
                    {}, 2.0),
            limited({"flat", "much of it is blank", on_each(flatness)}, {0.45, 0.45, 0.15})};
  }
  if (gate == "tiled") {
    return {limited({"repetition", "it is tiled", on_each(repetition)}, {0.5, 0.5, 0.1}),
            limited({"seam", "it is a patchwork", on_each(longest_seam)}, {0.8, 0.8, 0.1})};
  }
  if (gate == "distance") return {distance_from(real, options, models, progress)};
  if (gate == "clip-iqa") return {rated("clip_iqa", options.clip_iqa, options.min_clip_iqa)};
  if (gate == "qualiclip") return {rated("qualiclip", options.qualiclip, options.min_qualiclip)};
  const auto distortion = on_each(std::bind_front(&Brisque::score, Brisque(options.brisque)));
  if (gate == "brisque")
    return {limited({"brisque", "it looks distorted", distortion}, {65, 45, 15}, options.max_brisque)};
  return {limited({"object_flat", "its object is blotted out", on_each(flatness)}, {0.25, 0.25, 0.1}),
          limited({"object_seam", "its object is cut through", on_each(longest_seam)}, {0.85, 0.85, 0.05}),
          limited({"object_brisque", "its object looks distorted", distortion}, {60, 60, 10})};
}

}  // namespace blindspot
