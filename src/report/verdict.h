#pragma once

#include "report/summary.h"

namespace blindspot {

enum class Effect { helped, unclear, hurt };

/// Unclear while the interval includes zero.
Effect effect_of(const Interval& gain);
const char* to_string(Effect effect);

/// The outcome of a run, in three sentences.
struct Conclusion {
  std::string headline;  ///< Whether the synthetic images helped.
  std::string evidence;  ///< The figures on test that say so.
  std::string choice;    ///< Which detector was handed back, and why.

  std::string text() const { return headline + ' ' + evidence + ' ' + choice; }
};

Conclusion verdict(const Summary& summary);

}  // namespace blindspot
