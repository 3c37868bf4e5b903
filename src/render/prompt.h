#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/random.h"
#include "render/condition.h"

namespace blindspot {

enum class Strength { any, light, moderate, heavy };

/// Objects that a prompt asks for on top of those in the source.
struct Addition {
  enum class Size { any, small, large };
  enum class Place { any, left, right, top, bottom, centre };
  static constexpr int kMaxCount = 50;

  int label = 0;
  std::optional<int> count;
  Size size = Size::any;
  Place place = Place::any;

  bool operator==(const Addition&) const = default;
};

/// What a prompt says. The seed fills in all that it leaves open.
struct Scene {
  std::map<Condition, Strength> conditions;
  /// Ruled out, even as part of another condition: rain with no wet road, night with no noise.
  std::set<Condition> excluded;
  std::vector<Addition> additions;

  bool operator==(const Scene&) const = default;
};

/// Reads English such as "heavy rain at night, no fog, two more buses far away on the left". Words that it
/// does not know are passed over.
Scene parse_prompt(std::string_view text, const std::vector<std::string>& class_names);

/// A plain prompt that parses back to `scene`.
std::string describe(const Scene& scene, const std::vector<std::string>& class_names, Random& random);

}  // namespace blindspot
