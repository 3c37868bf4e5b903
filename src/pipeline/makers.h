#pragma once

#include "pipeline/budget.h"
#include "pipeline/options.h"
#include "roles/gate.h"

namespace blindspot {

/// Who makes and checks images, and what they may be asked for.
struct Makers {
  const Generator& generator;
  const Gate& gate;
  ConditionChoice conditions;
};

}  // namespace blindspot
