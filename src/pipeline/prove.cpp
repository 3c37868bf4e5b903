#include "pipeline/prove.h"

#include <numeric>

#include "dataset/splits.h"
#include "pipeline/figures.h"
#include "pipeline/score.h"

namespace blindspot {
namespace {

/// The means of about a hundred stretches of steps.
std::vector<LossPoint> smoothed(std::span<const double> losses) {
  const std::size_t stretch = losses.size() / 100 + 1;
  std::vector<LossPoint> points;
  for (std::size_t first = 0; first < losses.size(); first += stretch) {
    const auto some = losses.subspan(first, std::min(stretch, losses.size() - first));
    const double mean = std::reduce(some.begin(), some.end()) / some.size();
    if (std::isfinite(mean)) points.emplace_back(first + some.size(), mean);
  }
  return points;
}

}  // namespace

Summary prove(const Run& run, const Dataset& dataset, const Grown& grown, const GrowOptions& options) {
  Summary summary{.dataset = options.dataset_name,
                  .train = count_split(dataset.train),
                  .val = count_split(dataset.val),
                  .test = count_split(dataset.test),
                  .classes = dataset.class_names(),
                  .seed = options.seed,
                  .control = options.controls == Controls::none ? grown.arms.front().arm : kRealOnly,
                  .handed_back = grown.arms[grown.handed_back].arm,
                  .rounds = grown.rounds};

  std::map<std::string, Predictions> predictions;
  for (const Contender& contender : grown.arms) {
    const Predictions& found = predictions[contender.arm] =
        predict_split(run, contender.detector, dataset.test);
    summary.arms.push_back({contender.arm, static_cast<int>(contender.losses.size()),
                            contender.detector.file.lexically_relative(run.workspace.folder()),
                            score(dataset.test, found, summary.classes), contender.val_ap,
                            smoothed(contender.losses), find_mistakes(dataset.test, found),
                            score_hard_objects(dataset.test, predictions.at(grown.arms.front().arm), found,
                                               summary.classes.size())});
  }
  summary.gain = measure_gain(dataset.test, predictions.at(summary.control), predictions.at(kGrown),
                              summary.classes.size(), frame_blocks(dataset.test, run.progress), options.seed);
  summary.extra = image_figures(grown, summary.classes, options.reward);
  return summary;
}

}  // namespace blindspot
