#pragma once

#include "report/summary.h"

namespace blindspot {

struct Diagnosis {
  std::vector<Weakness> weaknesses;
  Mistakes mistakes;
  Json examples;  ///< From weak_examples, if the images are there.
};

struct BaselineComparison {
  double ap = kUndefined;  ///< The baseline's own.
  HardScore hard_score;
  std::optional<Gain> gain;
};

/// What `eval` found. JSON, the terminal and the HTML report each render it.
struct Evaluation {
  std::string dataset;
  std::string split;  ///< Empty where the dataset is scored whole.
  std::vector<std::string> classes;
  Scores scores;
  std::optional<BaselineComparison> baseline;
  std::optional<Diagnosis> diagnosis;
};

void to_json(Json& json, const Evaluation& evaluation);
std::string to_text(const Evaluation& evaluation);
/// The evaluation must hold a diagnosis.
void write_report(const Evaluation& evaluation, const fs::path& path);

}  // namespace blindspot
