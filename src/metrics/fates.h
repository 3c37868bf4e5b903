#pragma once

#include "metrics/mistakes.h"

namespace blindspot {

// What became of one detector's mistakes under another, after AIDOVECL.

enum class SlipKind { missed, false_alarm, wrong_class };
inline constexpr std::array kSlipNames{"missed", "false_alarm", "wrong_class"};

/// Made by the first detector alone, by the second alone, or by both.
enum class Fate { resolved, emergent, persistent };
inline constexpr std::array kFateNames{"resolved", "emergent", "persistent"};

struct Slip {
  std::size_t image = 0;
  SlipKind kind = SlipKind::missed;
  Fate fate = Fate::resolved;
  int label = 0;  ///< The object's, or for a false alarm the detection's.
  Box box;
};

struct Fates {
  using Counts = std::array<std::array<std::size_t, kFateNames.size()>, kSlipNames.size()>;  ///< [kind][fate]

  /// Two slips are the same if they are of one kind and class, and in one place.
  std::vector<Slip> slips;
  Counts boxes{};
  /// As the paper counts: an image is resolved only once it has no slip of the kind at all.
  Counts images{};
};

Fates follow_mistakes(std::span<const Sample> samples, const Predictions& before, const Predictions& after);

/// The counts alone.
void to_json(Json& json, const Fates& fates);

}  // namespace blindspot
