#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/progress.h"
#include "dataset/io.h"

namespace blindspot {

/// A fault in a dataset that does not stop us from reading the rest.
struct Problem {
  std::string kind;  ///< Such as "empty_box". docs/datasets.md lists them.
  fs::path file;
  int line = 0;  ///< From 1; 0 where there is none.
  std::string message;

  /// "file:line: message".
  std::string describe() const;
};

/// A line for the first `count` problems of each kind, and one for the number of the rest.
std::vector<std::string> describe_problems(const std::vector<Problem>& problems, std::size_t count);

struct Inspection {
  Dataset dataset;
  std::vector<Problem> problems;
  std::set<std::string_view>
      passed_over;  ///< What the labels hold and a Dataset cannot, such as "keypoints".
};

/// read_dataset, but it returns the faults, and leaves out broken images where that would fail.
Inspection inspect_dataset(const fs::path& data, Progress& progress, const ReadOptions& options = {});

}  // namespace blindspot
