#pragma once

#include "pipeline/outpaint/studio.h"

namespace blindspot {

/// The attempts at one image, and the rule by which they stop.
class Contest {
 public:
  Contest(Keep keep, std::optional<int> most_attempts);

  void enter(Candidate attempt);
  bool over() const;
  /// Gives each attempt that passed the gates its verdict, and returns the place of the one that is kept.
  std::optional<std::size_t> decide();

  const std::vector<Candidate>& attempts() const { return attempts_; }

 private:
  Keep keep_;
  std::size_t most_attempts_;
  std::vector<Candidate> attempts_;
  std::optional<std::size_t> best_;
  double bar_;
  bool bar_beaten_ = false;
};

/// What came of outpainting one split.
struct Yield {
  std::size_t seeds = 0;
  std::size_t images = 0;       ///< Kept, with objects.
  std::size_t backgrounds = 0;  ///< Kept, with none.
  std::size_t failures = 0;     ///< Seeds whose every attempt at an image was rejected.
  std::vector<Candidate> attempts;
  std::map<std::string, std::string> captions;  ///< That kept images with objects should get, by their ids.
};

/// Outpaints the seeds in turn until there are `count` images, or each once if there is no count, and then
/// empty scenes. Stops short once every seed, or a whole wave of them, has failed.
Yield outpaint_seeds(Studio& studio, const Stock& stock, std::optional<std::size_t> count, std::uint64_t seed,
                     const OutpaintOptions& options, Progress& progress);

}  // namespace blindspot
