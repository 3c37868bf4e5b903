#pragma once

#include "pipeline/gates/inspector.h"
#include "pipeline/outpaint/stock.h"
#include "pipeline/run.h"
#include "render/scene_prompts.h"
#include "roles/candidate.h"

namespace blindspot {

/// A call for no more images than this is a part of longer work, whose progress its caller reports.
inline constexpr std::size_t kWave = 64;

/// One attempt at an image.
struct Brief {
  std::vector<Wish> wishes;  ///< The first must find room. None, for an empty scene.
  std::uint64_t seed = 0;
  std::string conditions;  ///< Light and weather to render once it has passed the gates.
  std::string weakness;
};

/// Outpaints and gates images, with the models that this takes.
class Studio {
 public:
  /// Sizes and the gates' limits are fitted to `train`. It keeps references to `run` and `options`.
  Studio(const Run& run, std::span<const Sample> train, std::vector<std::string> classes,
         const StudioOptions& options);

  std::unique_ptr<Stock> stock(std::span<const Sample> split) const;

  /// Makes the image of each brief, or finds it made. Those that pass are left pending.
  std::vector<Candidate> make(const Stock& stock, std::span<const Brief> briefs);

  /// What a captioner should say of the image of a brief with objects.
  std::string expected_caption(const Brief& brief) const;

  const Inspector& inspector() const { return inspector_; }

 private:
  struct Job;
  ScenePrompt prompt_for(const Brief& brief) const;
  void composite(const Stock& stock, std::span<Job> jobs) const;
  void paint(const Stock& stock, std::span<Job> jobs);
  /// Writes the images, and returns their records.
  std::vector<Json> judge(const Stock& stock, std::span<Job> jobs);

  const Run& run_;
  const StudioOptions& options_;
  std::vector<std::string> classes_;
  int side_;
  std::vector<Sample> backgrounds_;
  ScenePrompts prompts_;
  std::unique_ptr<Segmenter> segmenter_;
  std::unique_ptr<Painter> painter_;
  Inspector inspector_;
  std::string fingerprint_;
};

}  // namespace blindspot
