#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "render/words.h"

namespace blindspot {

enum class Condition {
  night,
  dusk,  ///< Indoors, plain low light.
  rain,
  wet_road,
  fog,
  snow,
  glare,
  blur,
  noise,
  fisheye,
  far,
  crowded,
  hidden,
  close,
  tint,  ///< Another light, or another camera's colour response.
};

inline constexpr auto kConditions = [] {
  std::array<Condition, static_cast<std::size_t>(Condition::tint) + 1> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Condition>(i);
  return all;
}();

/// "night", "wet road".
std::string_view to_string(Condition condition);

/// The condition that the whole of `name` means, by its name or a synonym, in any case.
std::optional<Condition> find_condition(std::string_view name);

/// The same for a name that the user typed. Throws a UsageError that lists the names.
Condition condition_called(std::string_view name);

/// "night, dusk, rain", and so on.
std::string condition_names();

/// The condition whose name or synonym opens `words`, which is then moved past it.
std::optional<Condition> take_condition(WordSpan& words);

}  // namespace blindspot
