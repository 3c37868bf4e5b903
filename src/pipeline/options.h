#pragma once

#include <optional>
#include <set>
#include <vector>

#include "metrics/embedding.h"
#include "pipeline/own_options.h"
#include "pipeline/painting_options.h"
#include "pipeline/recipe.h"
#include "render/condition.h"
#include "roles/server_name.h"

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

inline const char* to_string(Strategy strategy) {
  return std::array{"naive", "manual", "automatic"}.at(static_cast<std::size_t>(strategy));
}

/// What the rephraser is tuned to raise.
enum class Reward {
  learnable,  ///< The loss, weighed by how many objects bear it and how well they can be seen.
  loss,       ///< The loss alone, as in ATES.
};

struct GrowOptions {
  std::string command = "grow";  ///< Whose workspace `out` is.
  std::string dataset_name;
  fs::path out;
  std::uint64_t seed = 0;
  RecipeOptions training;
  PaintingOptions painting;
  OwnOptions own;

  int rounds = 1;
  std::optional<int> steps;       ///< Of each arm in each round.
  std::optional<int> count;       ///< Synthetic images kept in each round.
  std::optional<double> seconds;  ///< What the whole run should take.
  Controls controls = Controls::real_only;
  Selection selection = Selection::random;  ///< No ranking has beaten it yet: see docs/results.md.

  Strategy strategy = Strategy::automatic;  ///< Of the arm `grown`.
  std::set<Strategy> rivals;                ///< Other strategies, each with an arm of its name.
  /// Whether a round of naive images, which all strategies share, comes before round 1. Unless set, it does
  /// when there are rivals.
  std::optional<bool> v0;
  int seeds = 1;  ///< How many seeds, from `seed` up, are compared. The first gives all other results.

  std::string rephraser = RephraserOptions().model;
  std::string instruction = "rewrite";  ///< A Template's name or file.
  bool free_words = false;
  std::string domain;  ///< What the images are of, for the rephraser.
  std::optional<std::string> captioner;
  Reward reward = Reward::learnable;
  TuneOptions tuning;  ///< Of DPO, but for its seed.
  std::optional<fs::path> train_r;

  std::optional<fs::path> unlabelled;  ///< Real images or videos.
  double outpaint_share = 0;           ///< Of the candidates.
  std::string inpainter = "render";

  std::set<Condition> wanted;  ///< Made whatever validation shows.
  std::set<Condition> forbidden;
  std::optional<fs::path> domain_preset;

  std::string embedder = kDefaultEmbedder;
  std::set<std::string> rejected;       ///< The ids of candidates, to add to those rejected in review.
  std::optional<std::string> transfer;  ///< Another model, on which to try the synthetic images.

  int first_round() const { return v0.value_or(!rivals.empty()) ? 0 : 1; }
  bool rephrases() const { return strategy == Strategy::automatic || rivals.contains(Strategy::automatic); }
  bool tunes_rephraser() const { return rephrases() && !is_server(rephraser); }
};

}  // namespace blindspot
