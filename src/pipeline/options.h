#pragma once

#include <optional>
#include <set>
#include <vector>

#include "pipeline/recipe.h"
#include "render/condition.h"

namespace blindspot {

enum class Controls { none, real_only, all };

/// Which candidates of one weakness are kept, by their edge-ness.
enum class Selection { band, loss, random };

/// Who writes the prompts.
enum class Strategy {
  naive,      ///< Templates, with conditions drawn by lot.
  manual,     ///< Templates, aimed at what validation shows.
  automatic,  ///< A language model, aimed likewise and tuned on the detector's loss.
};

struct GrowOptions {
  std::string command = "grow";  ///< Whose workspace `out` is.
  std::string dataset_name;
  fs::path out;
  std::uint64_t seed = 0;
  RecipeOptions training;

  int rounds = 1;
  std::optional<int> steps;       ///< Of each arm in each round.
  std::optional<int> count;       ///< Synthetic images kept in each round.
  std::optional<double> seconds;  ///< What the whole run should take.
  Controls controls = Controls::real_only;
  Selection selection = Selection::random;  ///< No ranking has beaten it yet: see docs/results.md.

  Strategy strategy = Strategy::manual;
  std::string rephraser = RephraserOptions().model;
  std::string domain;  ///< What the images are of, for the rephraser.

  std::set<Condition> wanted;  ///< Made whatever validation shows.
  std::set<Condition> forbidden;
  std::optional<fs::path> domain_preset;
};

}  // namespace blindspot
