#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/json.h"
#include "core/progress.h"
#include "dataset/dataset.h"

namespace blindspot {

/// How a detector is trained. Arms that are compared share one.
struct Recipe {
  std::string model = "resnet18";  ///< A built-in name, or a ResNet's Hugging Face id or folder.
  int size = 320;                  ///< The long side of an image, as the detector sees it.
  int window_width = 320;          ///< Training looks at windows of this many pixels: multiples of 32.
  int window_height = 320;
  /// Whether a ResNet keeps its fourth stage: three quarters of its weights, which only large objects need.
  bool deep = true;
  int batch = 8;
  double learning_rate = 2.5e-3;
  double mosaic = 0.5;  ///< The chance that a window is made of four images.
  double mixup = 0;     ///< The chance that two windows are blended.
  bool mirror = true;
  bool recolour = true;     ///< Whether hue and saturation may change.
  double heavy_jitter = 0;  ///< The chance of strong changes of colour, blur and noise.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recipe, model, size, window_width, window_height, deep, batch,
                                   learning_rate, mosaic, mixup, mirror, recolour, heavy_jitter)

struct TrainJob {
  std::string name;  ///< For progress lines.
  Recipe recipe;
  std::vector<std::string> classes;
  /// Each is drawn equally often, so one that is listed twice counts double.
  std::span<const Sample> train;
  /// If there are any, the weights that do best on them are kept, and training stops once `patience` checks
  /// in a row have not beaten those. If not, the last weights are kept.
  std::span<const Sample> val;
  int patience = 5;
  int steps = 0;
  std::uint64_t seed = 0;
  std::optional<fs::path> start;  ///< A detector to go on from.
  /// Where the detector goes. A checkpoint lies beside it meanwhile, from which the same job resumes, so
  /// another job needs another path.
  fs::path output;
};

struct TrainSummary {
  int steps = 0;
  std::vector<double> losses;  ///< Of each step.
  double val_ap = -1;          ///< Of the kept weights; -1 if the job had no validation images.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrainSummary, steps, losses, val_ap)

class Trainer {
 public:
  virtual ~Trainer() = default;

  /// Fetches what the job needs and times a few of its steps, so that a bad model fails early and a plan
  /// can be costed. Writes nothing.
  virtual double seconds_per_step(const TrainJob& job, Progress& progress) = 0;

  virtual TrainSummary train(const TrainJob& job, Progress& progress) = 0;
};

}  // namespace blindspot
