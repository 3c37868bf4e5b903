#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "render/donors.h"
#include "render/geometry.h"
#include "render/layout.h"
#include "render/preset.h"
#include "render/prompt.h"

namespace blindspot {

/// Where a donor's object is to stand.
struct Placement {
  const Sample* donor = nullptr;
  Box box;
  bool flipped = false;
};

/// The cutout as it lies in the picture, and the pixels there that it takes up.
std::pair<Cutout, cv::Rect> moved(const Cutout& from, const Placement& to, cv::Size picture);

/// Turns the hue of what is colourful, and leaves the greys of glass, tyres and road.
void repaint(cv::Mat3b& pixels, Random& random);

/// Pastes training objects into a frame, at sizes and places where the dataset has such objects.
struct Compositor {
  const Donors& donors;
  const Layout& layout;
  const Domain& domain;
  bool may_mirror = true;
  bool may_recolour = true;
  bool may_overlap = true;

  /// Whether the dataset's objects are so large that a scene must shrink to take another.
  bool needs_room() const { return layout.close_ups(); }
  /// Additions of any classes, the rare ones favoured. `amount` runs from 0 to 1.
  std::vector<Addition> crowd(double amount, Random& random) const;
  /// Adds as many as there is room for, and returns the names of the samples that they came from.
  std::vector<std::string> add(Frame& frame, std::span<const Addition> additions, Random& random) const;

  /// Of some draws from `propose`, which is given their number, the one that has room among the `taken` boxes
  /// and comes nearest to the wanted size and place.
  std::optional<Placement> best_fit(const Frame& frame, const Addition& wanted, std::span<const Box> taken,
                                    const std::function<Placement(int)>& propose) const;
  /// The best fit of any of `choice`, where the dataset has such objects.
  std::optional<Placement> place(const Frame& frame, const Addition& wanted, std::span<const Sample> choice,
                                 std::span<const Box> taken, Random& random) const;
  /// Draws and labels them, and returns the names of the samples that they came from.
  std::vector<std::string> paste(Picture& picture, std::vector<Placement> placements, Random& random) const;
};

}  // namespace blindspot
