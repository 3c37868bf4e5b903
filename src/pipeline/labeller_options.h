#pragma once

#include <optional>
#include <string>
#include <vector>

namespace blindspot {

struct LabellerOptions {
  std::string model = "facebook/detr-resnet-50";  ///< Whatever `Models::labeller` opens.
  /// A class of the labeller, and the dataset's that it stands for. Other classes are matched by name. Either
  /// side may be "none".
  std::vector<std::pair<std::string, std::string>> class_map;
  std::optional<double> min_score;  ///< One threshold for all classes, in place of fitted ones.
};

}  // namespace blindspot
