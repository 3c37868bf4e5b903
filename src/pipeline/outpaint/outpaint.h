#pragma once

#include "pipeline/outpaint/attempts.h"
#include "pipeline/outpaint/photos.h"

namespace blindspot {

/// A labelled dataset, or folders of photos.
struct Source {
  Source(const fs::path& data, Progress& progress);

  Dataset dataset;
  bool bare = false;  ///< Whether it came with no boxes.
  std::map<std::string, double> consensus;

  /// Gives it boxes if it has none, and splits that share no image, and claims the workspace for it.
  void prepare(const Run& run, const OutpaintOptions& options);
};

struct OutpaintSummary {
  std::map<std::string, Yield> splits;
  std::vector<std::string> gates;
  std::map<std::string, std::string> skipped_gates;
  std::map<std::string, double> consensus;
  std::map<std::string, double> agreement;

  std::size_t total(std::size_t Yield::* figure) const;
  std::size_t attempts() const;
  /// How many attempts were rejected for each cause.
  std::map<std::string, std::size_t> rejections() const;
  /// The share of attempts that passed the gates.
  double success_rate() const;
  /// For each image with objects, whether it came to be or not.
  double attempts_per_seed() const;
};

void to_json(Json& json, const OutpaintSummary& summary);

/// The `outpaint` command. Writes the dataset, attempts.csv and summary.json into `options.out`, and for
/// folders of photos the real set. Fails after that if it has made fewer images than were asked for.
OutpaintSummary outpaint(Source source, const OutpaintOptions& options, Models& models, Progress& progress);

}  // namespace blindspot
