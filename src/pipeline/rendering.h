#pragma once

#include "pipeline/budget.h"
#include "pipeline/options.h"
#include "render/renderer.h"

namespace blindspot {

/// A renderer that draws on the training split alone, within what the options allow.
Renderer make_renderer(const Dataset& dataset, const GrowOptions& options);

ConditionChoice choose_conditions(const Renderer& renderer, const GrowOptions& options);

}  // namespace blindspot
