#include "dataset/dataset.h"

namespace blindspot {

std::vector<std::string> Dataset::class_names() const {
  std::vector<std::string> names;
  names.reserve(classes.size());
  for (const Category& category : classes) names.push_back(category.name);
  return names;
}

}  // namespace blindspot
