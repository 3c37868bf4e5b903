#pragma once

#include "render/prompt.h"
#include "report/summary.h"

namespace blindspot {

/// What a weakness counts for while it may be chance.
inline constexpr double kUnprovenWeight = 0.25;

/// One thing that a round's images are made for.
struct Aim {
  std::string words;  ///< Empty for variety.
  Scene scene;        ///< What a prompt for it must ask. Empty for variety.
  double share = 0;
};

/// How a round's images are shared out. Light and layout are independent, so each image serves one aim of
/// each, and small objects do not compete with night. The shares of each list add up to 1.
struct Budget {
  std::vector<Aim> light;   ///< Weather and camera too.
  std::vector<Aim> layout;  ///< Which objects, how large and where.
  std::vector<Target> targets;
};

struct ConditionChoice {
  std::set<Condition> suitable;  ///< For this kind of data, and not forbidden.
  std::set<Condition> wanted;
  std::set<Condition> forbidden;
  std::set<Condition> lacking;  ///< From training, as footage shows: wanted, unless a weakness asks for them.
};

bool changes_layout(Condition condition);

/// Shares in proportion to the AP that could be won on the `image_count` validation images, keeping a part
/// for variety.
Budget share_budget(std::span<const Weakness> weaknesses, std::size_t image_count,
                    const std::vector<std::string>& classes, const ConditionChoice& conditions);

}  // namespace blindspot
