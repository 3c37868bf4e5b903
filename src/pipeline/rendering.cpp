#include "pipeline/rendering.h"

#include "core/error.h"

namespace blindspot {

RenderOptions render_options(std::span<const Sample> train, const GrowOptions& options) {
  const Recipe& recipe = options.training.recipe;
  return {.forbidden = options.forbidden,
          .mirror = recipe.mirror,
          .recolour = recipe.recolour,
          .max_side = working_size(options.training, train),
          .preset = options.domain_preset};
}

Renderer make_renderer(std::span<const Sample> train, const std::vector<std::string>& classes,
                       const GrowOptions& options) {
  for (const Condition condition : options.wanted) {
    if (options.forbidden.contains(condition))
      throw UsageError("{} is in both --want and --forbid", to_string(condition));
  }
  return {train, classes, render_options(train, options)};
}

ConditionChoice choose_conditions(const Renderer& renderer, const GrowOptions& options) {
  const std::vector<Condition> suitable = renderer.suitable_conditions();
  const auto lacking = renderer.imitated() | std::views::keys;
  ConditionChoice choice{{suitable.begin(), suitable.end()},
                         options.wanted,
                         options.forbidden,
                         {lacking.begin(), lacking.end()}};
  if (!options.painting.is_on() || options.painting.from == PaintFrom::text) return choice;
  // An edit keeps its labels only if its objects stay where they were.
  for (const Condition moving : {Condition::far, Condition::close, Condition::fisheye}) {
    if (options.wanted.contains(moving))
      throw UsageError("an edit cannot make {}; add --paint-from text", to_string(moving));
    choice.suitable.erase(moving);
    choice.forbidden.insert(moving);
  }
  return choice;
}

}  // namespace blindspot
