#pragma once

#include "metrics/bootstrap.h"

namespace blindspot {

/// How much worse a detector does on a slice of the objects than on the rest. Classes are compared like for
/// like, so that a slice is not blamed for holding a hard class.
class Gap {
 public:
  Gap(Matches inside, Matches rest);

  std::size_t objects() const { return inside_.object_count(); }
  /// The slice's share of all objects.
  double share() const;
  /// The indices of the images that hold the slice's objects.
  std::vector<std::size_t> images() const;
  /// COCO's AP on each side, over the classes that both have. If they share none, each side's own classes are
  /// weighted by their objects.
  std::pair<double, double> average_precisions() const;
  /// The rest's AP less the slice's, with each class weighted by its objects in the slice.
  double size() const { return size_; }
  /// The variance of that.
  double variance(const Bootstrap& bootstrap) const;

 private:
  std::optional<std::pair<double, double>> weighted_sides(Weights weights) const;

  Matches inside_;
  Matches rest_;
  bool share_classes_ = false;
  double size_ = 0;
};

}  // namespace blindspot
