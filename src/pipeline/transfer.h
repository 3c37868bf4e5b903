#pragma once

#include "pipeline/rounds.h"
#include "report/analyses.h"

namespace blindspot {

/// Fails now, and not after the run, if the model of `--transfer` cannot be trained. Says what it will cost.
void check_transfer(const Setting& setting);

/// Trains that model twice for as many steps as `grown` had: on the real images, and on grown's.
Transfer try_transfer(const Setting& setting, const Grown& grown);

}  // namespace blindspot
