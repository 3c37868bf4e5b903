#pragma once

#include "pipeline/budget.h"
#include "pipeline/options.h"
#include "render/renderer.h"

namespace blindspot {

RenderOptions render_options(std::span<const Sample> train, const GrowOptions& options);

/// A renderer that draws on `train` alone, within what the options allow.
Renderer make_renderer(std::span<const Sample> train, const std::vector<std::string>& classes,
                       const GrowOptions& options);

ConditionChoice choose_conditions(const Renderer& renderer, const GrowOptions& options);

}  // namespace blindspot
