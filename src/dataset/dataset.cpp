#include "dataset/dataset.h"

#include <limits>
#include <utility>

#include "core/error.h"

namespace blindspot {

Box bounds_of(const std::vector<std::vector<Point>>& polygons) {
  constexpr double kFar = std::numeric_limits<double>::max();
  Point low{kFar, kFar};
  Point high{-kFar, -kFar};
  for (const auto& polygon : polygons) {
    for (const Point& point : polygon) {
      low = {std::min(low.x, point.x), std::min(low.y, point.y)};
      high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
  }
  return low.x > high.x ? Box{} : Box::from_corners(low.x, low.y, high.x, high.y);
}

void Object::scale(double across, double down) {
  mask.clear();
  box = box.scaled(across, down);
  if (area) *area *= across * down;
  for (auto& polygon : polygons) {
    for (Point& point : polygon) point = {point.x * across, point.y * down};
  }
}

std::vector<std::string> Dataset::class_names() const {
  std::vector<std::string> names;
  names.reserve(classes.size());
  for (const Category& category : classes) names.push_back(category.name);
  return names;
}

const std::vector<Sample>& Dataset::split(std::string_view name) const {
  if (name == "train") return train;
  if (name == "val") return val;
  if (name == "test") return test;
  throw UsageError("there is no split called {}; use train, val or test", name);
}

std::vector<Sample>& Dataset::split(std::string_view name) {
  return const_cast<std::vector<Sample>&>(std::as_const(*this).split(name));
}

}  // namespace blindspot
