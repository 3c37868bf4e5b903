#pragma once

#include <fmt/format.h>

#include <map>
#include <set>

#include "dataset/csv.h"

namespace blindspot {

/// Ends each line of a CSV file with a column for every score that some image has.
class ScoreColumns {
 public:
  using Scores = std::map<std::string, double>;

  void add(const Scores& scores) {
    for (const auto& [name, value] : scores) names_.insert(name);
  }
  std::string heading(std::vector<std::string> cells) const {
    cells.append_range(names_);
    return csv_row(cells);
  }
  std::string row(std::vector<std::string> cells, const Scores& scores) const {
    for (const std::string& name : names_)
      cells.push_back(scores.contains(name) ? fmt::format("{:.4f}", scores.at(name)) : "");
    return csv_row(cells);
  }

 private:
  std::set<std::string> names_;
};

}  // namespace blindspot
