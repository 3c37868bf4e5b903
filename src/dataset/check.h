#pragma once

#include <array>
#include <map>

#include "dataset/problem.h"

namespace blindspot {

struct SplitCounts {
  std::size_t images = 0;
  std::size_t backgrounds = 0;  ///< Images with no box.
  std::size_t boxes = 0;
  std::vector<std::size_t> by_class;
  std::array<std::size_t, 3> by_size{};  ///< COCO's small, medium and large.
  std::map<std::string, std::map<std::string, std::size_t>> images_by_tag;  ///< By column, then by value.
};

struct CheckSummary {
  std::vector<std::string> classes;
  std::vector<std::pair<std::string_view, SplitCounts>> splits;  ///< Those that have images.
  std::vector<Problem> problems;
  Dataset sound;  ///< As it was read, less its broken images.
};

/// Counts what a dataset holds, and finds its faults, duplicates and leaks. Decodes every image.
CheckSummary check_dataset(const fs::path& data, Progress& progress);

}  // namespace blindspot
