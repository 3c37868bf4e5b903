#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "render/prompt.h"
#include "render/tones.h"
#include "roles/generator.h"

namespace blindspot {

struct RenderOptions {
  std::set<Condition> forbidden;  ///< Never drawn, whatever the prompt.
  bool mirror = true;
  bool recolour = true;            ///< If not, things keep their hues: no casts, no monochrome, no new paint.
  int max_side = 1280;             ///< Larger sources are shrunk to this many pixels.
  std::optional<fs::path> preset;  ///< The user's own; it comes before the built-in ones.
};

using TonesByCondition = std::map<Condition, std::vector<Tones>>;

/// The generator that needs no weights: it redraws a real image as a prompt asks, and carries the boxes
/// through exactly.
class Renderer : public Generator {
 public:
  /// Learns from the labels of `train` where objects stand, and takes objects to paste from it alone. Reads
  /// no image, and keeps no reference to its arguments.
  Renderer(std::span<const Sample> train, std::vector<std::string> class_names, RenderOptions options = {});
  ~Renderer() override;

  std::string name() const override { return "render"; }
  std::string fingerprint() const override;
  Generated generate(const Sample& source, const std::string& prompt, std::uint64_t seed) const override;
  /// The same for a picture in memory, whose pixels it may change.
  Generated redraw(Picture picture, const std::string& prompt, std::uint64_t seed) const;

  /// From now on, half of the images of these conditions are given the tones of one of the real ones.
  void imitate(TonesByCondition real) { real_tones_ = std::move(real); }
  const TonesByCondition& imitated() const { return real_tones_; }

  /// The conditions that make sense for this data and are not forbidden. A prompt may ask for others.
  std::vector<Condition> suitable_conditions() const;

 private:
  struct Knowledge;
  std::unique_ptr<const Knowledge> known_;
  TonesByCondition real_tones_;
};

}  // namespace blindspot
