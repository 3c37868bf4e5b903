#pragma once

#include "roles/gate.h"

namespace blindspot {

/// Checks that each object can still be seen: its structure in Generated::plain survives, or it shows lamps.
/// Darkness alone is no defect. A few lost objects become ignore regions; many reject the image.
/// Scores: "visibility", the mean over objects from 0 to 1, and "lost", the share of them that is not seen.
class VisibilityGate : public Gate {
 public:
  std::string fingerprint() const override { return "visibility 2"; }
  Judgement judge(Generated& made) const override;
};

}  // namespace blindspot
