#include "report/advice.h"

#include <set>

#include "dataset/text.h"
#include "report/text.h"

namespace blindspot {
namespace {

/// Collects the slices that score well under the whole, worst first.
class Shortfalls {
 public:
  explicit Shortfalls(double overall) : overall_(overall) {}

  void consider(const SliceScore& slice, const std::string& what, const std::string& in_training) {
    if (slice.objects < 10 || slice.images < 5 || slice.ap >= 0.8 * overall_) return;
    // A clip is often just the images of one condition, under another name.
    if (!seen_.emplace(slice.images, slice.objects, slice.ap).second) return;
    ranked_.emplace(slice.ap,
                    fmt::format("{}: {} AP on test, against {} overall. The real training set has {}.", what,
                                points(slice.ap), points(overall_), in_training));
  }

  std::vector<std::string> worst() const {
    std::vector<std::string> sentences;
    for (const auto& [ap, sentence] : ranked_ | std::views::take(6)) sentences.push_back(sentence);
    return sentences;
  }

 private:
  double overall_;
  std::set<std::tuple<std::size_t, std::size_t, double>> seen_;
  std::multimap<double, std::string> ranked_;
};

void consider_tags(const Scores& scores, std::span<const Sample> training, Shortfalls& shortfalls) {
  for (const std::string& column : broadest_first(scores.tags)) {
    for (const SliceScore& slice : scores.tags.at(column)) {
      const std::size_t known = std::ranges::count_if(training, [&](const Sample& sample) {
        return sample.tags.contains(column) && sample.tags.at(column) == slice.name;
      });
      shortfalls.consider(slice, fmt::format("Images with {} “{}”", column, slice.name),
                          known ? counted(known, "such image") : "none tagged so");
    }
  }
}

void consider_objects(const Scores& scores, std::span<const Sample> training, Shortfalls& shortfalls) {
  const Matches known = match(training, Predictions(training.size()), scores.classes.size());
  for (std::size_t label = 0; label < scores.classes.size(); ++label) {
    shortfalls.consider(scores.classes[label],
                        fmt::format("Objects of class “{}”", scores.classes[label].name),
                        fmt::format("{} of them among {}", known.classes[label].objects.size(),
                                    counted(known.object_count(), "object")));
  }
  const std::array small{size_scope(Size::small)};
  const std::size_t count =
      match(training, Predictions(training.size()), scores.classes.size(), small)[0].object_count();
  shortfalls.consider(scores.sizes.front(), "Small objects, closer or at a higher resolution",
                      fmt::format("{} under 32 × 32 pixels", count));
}

}  // namespace

std::vector<std::string> what_to_collect(const Summary& summary, std::span<const Sample> training) {
  const Scores& scores = summary.arm(summary.handed_back)->test;
  Shortfalls shortfalls(scores.ap);
  consider_tags(scores, training, shortfalls);
  if (!scores.classes.empty()) consider_objects(scores, training, shortfalls);
  std::vector<std::string> sentences = shortfalls.worst();
  if (summary.rounds.empty()) return sentences;

  for (const auto& [weakness, share] : summary.rounds.back().targets) {
    if (!weakness.significant || weakness.kind != WeaknessKind::look) continue;
    sentences.insert(
        sentences.begin(),
        fmt::format("More {}: {} AP on validation before the last round, against {} for the rest.",
                    weakness.words, points(weakness.ap_inside), points(weakness.ap_rest)));
  }
  return sentences;
}

}  // namespace blindspot
