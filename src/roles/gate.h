#pragma once

#include <map>
#include <string>

#include "roles/generator.h"

namespace blindspot {

struct Judgement {
  bool accepted = true;
  std::string reason;  ///< Why not, in words for the user.
  std::map<std::string, double> scores;
};

/// Tells a broken image from a hard one. Any thread may call it.
class Gate {
 public:
  virtual ~Gate() = default;

  /// Changes whenever the same image could get another verdict. Stored work is keyed by it.
  virtual std::string fingerprint() const = 0;
  /// May turn objects that it doubts into ignore regions, where that saves the image.
  virtual Judgement judge(Generated& made) const = 0;
};

}  // namespace blindspot
