#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.h"
#include "render/light.h"

namespace blindspot {

struct Range {
  double low = 0;
  double high = 0;
  double draw(Random& random) const { return random.uniform(low, high); }
};

/// The lamps that objects of a class carry. Every colour has a luminance of 1.
struct Lamps {
  int count = 2;
  Range height;        ///< Above the bottom of the box, as a share of its height.
  Range spread;        ///< Between the outer lamps, as a share of the width of the object's face.
  double markers = 0;  ///< The chance of small extra lamps.
  std::vector<Colour> front;
  std::vector<Colour> rear;
  std::vector<Colour> marker;
};

struct ClassTraits {
  std::optional<Lamps> lamps;
  bool any_colour = false;  ///< Repainted, it is still of its class.
};

/// What the presets say of a dataset's classes.
struct Domain {
  bool outdoors = false;
  std::vector<Colour> street_lamps;
  std::vector<ClassTraits> classes;  ///< By label.
  std::string digest;                ///< Of the presets' text.
};

/// Matches class names with the user's preset, then with the built-in ones.
Domain find_domain(const std::vector<std::string>& class_names, const std::optional<fs::path>& user_preset);

}  // namespace blindspot
