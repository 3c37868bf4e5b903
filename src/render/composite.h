#pragma once

#include <span>
#include <string>
#include <vector>

#include "render/donors.h"
#include "render/geometry.h"
#include "render/layout.h"
#include "render/preset.h"
#include "render/prompt.h"

namespace blindspot {

/// Pastes training objects into a frame, at sizes and places where the dataset has such objects.
struct Compositor {
  const Donors& donors;
  const Layout& layout;
  const Domain& domain;
  bool may_mirror = true;
  bool may_recolour = true;
  bool may_overlap = true;

  /// Whether the dataset's objects are so large that a scene must shrink to take another.
  bool needs_room() const { return layout.median_size > 0.33; }
  /// Additions of any classes, the rare ones favoured. `amount` runs from 0 to 1.
  std::vector<Addition> crowd(double amount, Random& random) const;
  /// Adds as many as there is room for, and returns the names of the samples that they came from.
  std::vector<std::string> add(Frame& frame, std::span<const Addition> additions, Random& random) const;
};

}  // namespace blindspot
