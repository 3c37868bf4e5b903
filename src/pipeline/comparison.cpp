#include "pipeline/comparison.h"

#include <numeric>

#include "pipeline/score.h"

namespace blindspot {
namespace {

/// "real_only v1", "naive v0 + automatic v2". Nothing for a rival's round 0, which is grown's.
std::optional<std::string> row_name(const Contender& stage, const GrowOptions& options) {
  if (!stage.round) return stage.arm;
  const bool rival =
      std::ranges::any_of(options.rivals, [&](Strategy one) { return stage.arm == to_string(one); });
  if (!rival && stage.arm != kGrown) return fmt::format("{} v{}", stage.arm, *stage.round);
  if (stage.round == 0) return rival ? std::nullopt : std::optional<std::string>("naive v0");
  return fmt::format("{}{} v{}", options.first_round() == 0 ? "naive v0 + " : "",
                     rival ? stage.arm : to_string(options.strategy), *stage.round);
}

Json spread(const std::vector<double>& values) {
  const double mean = std::reduce(values.begin(), values.end()) / values.size();
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {{"mean", mean},
          {"deviation", values.size() > 1 ? Json(std::sqrt(squares / (values.size() - 1))) : Json()},
          {"seeds", values}};
}

}  // namespace

Json compare_strategies(const Run& run, const Dataset& dataset, std::span<const Grown> runs,
                        const GrowOptions& options) {
  const std::size_t classes = dataset.classes.size();
  Json rows = Json::array();
  for (std::size_t i = 0; i < runs.front().stages.size(); ++i) {
    const Contender& first = runs.front().stages[i];
    const std::optional<std::string> name = row_name(first, options);
    if (!name) continue;
    std::vector<double> val, test, hard;
    for (const Grown& grown : runs) {
      const Predictions baseline = predict_split(run, grown.stages.front().detector, dataset.test);
      const Predictions found = predict_split(run, grown.stages[i].detector, dataset.test);
      val.push_back(grown.stages[i].val_ap);
      test.push_back(average_precision(dataset.test, found, classes));
      hard.push_back(score_hard_objects(dataset.test, baseline, found, classes).ap);
    }
    rows.push_back({{"name", *name},
                    {"arm", first.arm},
                    {"round", first.round},
                    {"synthetic", first.synthetic},
                    {"steps", first.losses.size()},
                    {"validation_AP", spread(val)},
                    {"AP", spread(test)},
                    {"mAP_without_TP", spread(hard)}});
  }
  return rows;
}

}  // namespace blindspot
