#include "report/ablation.h"

#include "dataset/csv.h"
#include "report/text.h"

namespace blindspot {
namespace {

constexpr int kAblationFormat = 1;

using Row = std::vector<std::string>;

Row joined(Row row, const auto& more) {
  row.append_range(more);
  return row;
}

const Row kTrialHeadings{"model", "train", "augmentation", "seed", "test"};

Row cells_of(const Trial& trial) {
  return {trial.model, trial.train, trial.augmentation, std::to_string(trial.seed), trial.test};
}

/// Rows are predicted classes and columns true ones, with the background last.
std::vector<std::vector<std::size_t>> matrix_of(const Trial& trial, std::size_t class_count) {
  std::vector matrix(class_count + 1, std::vector<std::size_t>(class_count + 1));
  const auto place = [&](int label) { return label == kBackground ? class_count : label; };
  for (const auto& [labels, count] : trial.confusion)
    matrix[place(labels.first)][place(labels.second)] = count;
  return matrix;
}

/// The trials that differ from `like` in their seed alone, had it trained on `train`.
std::vector<Trial> seeds_of(const Ablation& ablation, const Trial& like, const std::string& train) {
  std::vector<Trial> trials;
  std::ranges::copy_if(ablation.trials, std::back_inserter(trials), [&](const Trial& trial) {
    return trial.model == like.model && trial.train == train && trial.augmentation == like.augmentation &&
           trial.test == like.test;
  });
  return trials;
}

Row row_of(const Ablation& ablation, const Trial& first) {
  const std::vector<Trial> trials = seeds_of(ablation, first, first.train);
  Row row{fmt::format("{}, {}, {}", first.model, first.augmentation, first.train)};
  for (std::size_t figure = 0; figure < kFigureNames.size(); ++figure) {
    double sum = 0;
    for (const Trial& trial : trials) sum += trial.figures()[figure];
    row.push_back(points(sum / trials.size()));
  }
  const std::vector<Trial> controls = seeds_of(ablation, first, "real");
  if (first.train == "real" || controls.size() != trials.size()) return joined(row, Row{kDash, kDash});
  std::vector<double> gains;
  double mean = 0;
  for (std::size_t i = 0; i < trials.size(); ++i)
    mean += gains.emplace_back(trials[i].ap - controls[i].ap) / trials.size();
  const auto [least, most] = std::ranges::minmax(gains);
  return joined(row, Row{signed_points(mean),
                         gains.size() > 1 ? signed_points(least) + " to " + signed_points(most) : kDash});
}

}  // namespace

void Trial::measure(std::span<const Sample> samples, const Predictions& predictions,
                    std::span<const std::string> classes) {
  const Scores scores = score(samples, predictions, classes);
  ap = scores.ap;
  ap50 = scores.ap50;
  confusion = find_mistakes(samples, predictions).confusion;
}

std::array<double, 6> Trial::figures() const {
  double hits = 0, predicted = 0, objects = 0;
  for (const auto& [labels, count] : confusion) {
    if (labels.first == labels.second) hits += count;
    if (labels.first != kBackground) predicted += count;
    if (labels.second != kBackground) objects += count;
  }
  const auto share = [&](double whole) { return hits > 0 ? hits / whole : 0; };
  return {share(predicted),     share(objects), share((predicted + objects) / 2), ap50, ap,
          0.1 * ap50 + 0.9 * ap};
}

std::string to_text(const Ablation& ablation) {
  std::string text;
  for (const std::string test : {"real", "augmented"}) {
    Table table{joined(joined({fmt::format("On {} {} images", test, ablation.split)}, kFigureNames),
                       Row{"Gain", "By seed"})};
    for (const Trial& trial : ablation.trials) {
      if (trial.test == test && trial.seed == ablation.trials[0].seed)
        table.push_back(row_of(ablation, trial));
    }
    text += to_text(table) + '\n';
  }
  return text + fmt::format(
                    "Gain is in mAP50-95, over training on real images alone. Every detector had {} steps.\n",
                    ablation.steps);
}

std::string figures_csv(const Ablation& ablation) {
  std::string text = csv_row(joined(kTrialHeadings, kFigureNames));
  for (const Trial& trial : ablation.trials) {
    Row row = cells_of(trial);
    for (const double figure : trial.figures()) row.push_back(fmt::format("{:.4f}", figure));
    text += csv_row(row);
  }
  return text;
}

std::string confusion_csv(const Ablation& ablation) {
  const Row names = joined(ablation.classes, Row{"background"});
  std::string text = csv_row(joined(joined(kTrialHeadings, Row{"predicted"}), names));
  for (const Trial& trial : ablation.trials) {
    const auto matrix = matrix_of(trial, ablation.classes.size());
    for (std::size_t predicted = 0; predicted < names.size(); ++predicted) {
      Row row = joined(cells_of(trial), Row{names[predicted]});
      for (const std::size_t count : matrix[predicted]) row.push_back(std::to_string(count));
      text += csv_row(row);
    }
  }
  return text;
}

void to_json(Json& json, const Ablation& ablation) {
  json = {{"format", kAblationFormat},
          {"split", ablation.split},
          {"steps", ablation.steps},
          {"classes", ablation.classes}};
  for (const Trial& trial : ablation.trials) {
    Json entry{{"model", trial.model},
               {"train", trial.train},
               {"augmentation", trial.augmentation},
               {"seed", trial.seed},
               {"test", trial.test},
               {"confusion", matrix_of(trial, ablation.classes.size())}};
    for (std::size_t i = 0; i < kFigureNames.size(); ++i) entry[kFigureNames[i]] = trial.figures()[i];
    json["trials"].push_back(std::move(entry));
  }
}

}  // namespace blindspot
