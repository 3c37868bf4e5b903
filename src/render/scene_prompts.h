#pragma once

#include "render/preset.h"

namespace blindspot {

struct ScenePrompt {
  std::string prompt;
  std::string negative;
  std::string caption;  ///< What a captioner should say of the result.
};

/// The words in which a scene is asked for around each class.
class ScenePrompts {
 public:
  /// From the user's file, or else from the built-in one that suits the classes.
  ScenePrompts(const std::optional<fs::path>& file, const std::vector<std::string>& classes,
               const Domain& domain);

  /// With no label, for a scene that stays empty.
  ScenePrompt draw(std::optional<int> label, Random& random) const;

  struct Choices {
    std::string name;
    std::vector<std::string> prompts, negatives, places, times;
  };

 private:
  Choices general_;
  std::vector<Choices> by_label_;
};

}  // namespace blindspot
