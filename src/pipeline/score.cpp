#include "pipeline/score.h"

#include "pipeline/per_sample.h"
#include "roles/in_classes.h"

namespace blindspot {
namespace {

/// An item for each sample, from `compute(detector, samples)` for those that have none yet. The detector is
/// loaded only if there are any.
template <typename Compute>
std::vector<Json> per_sample(const Run& run, const DetectorSource& source, const std::string& kind,
                             const std::string& task, std::span<const Sample> samples, Compute compute) {
  std::unique_ptr<Detector> detector;
  return items_per_sample(run, {kind, source.id, task}, samples, [&](std::span<const Sample> some) -> Json {
    if (!detector) detector = source.open();
    return compute(*detector, some);
  });
}

DetectorSource source_of(const Run& run, const Trained& detector) {
  return {detector.id, [&] {
            std::unique_ptr<Detector> opened = run.models.detector(detector.file);
            return detector.classes.empty() ? std::move(opened)
                                            : in_classes(std::move(opened), detector.classes);
          }};
}

}  // namespace

void score_candidates(const Run& run, const Trained& detector, std::span<Candidate> candidates) {
  auto passed =
      candidates | std::views::filter([](const Candidate& c) { return c.verdict != Verdict::rejected; });
  std::vector<Sample> samples;
  for (const Candidate& candidate : passed) samples.push_back(candidate.sample);

  const auto losses = per_sample(run, source_of(run, detector), "edgeness", "Scoring images", samples,
                                 [](Detector& scorer, const auto& some) {
                                   Progress silent;
                                   return score_samples(scorer, some, silent);
                                 });
  auto loss = losses.begin();
  for (Candidate& candidate : passed) candidate.edgeness = (loss++)->get<double>();
}

Predictions predict_split(const Run& run, const Trained& detector, std::span<const Sample> samples) {
  return stored_boxes(run, source_of(run, detector), samples);
}

Predictions stored_boxes(const Run& run, const DetectorSource& detector, std::span<const Sample> samples) {
  const auto items =
      per_sample(run, detector, "boxes", "Detecting", samples, [](Detector& finder, const auto& some) {
        Progress silent;
        Json images = Json::array();
        for (const auto& detections :
             detect_samples(finder, some, finder.classes(), kScoringMinScore, silent)) {
          Json& rows = images.emplace_back(Json::array());
          for (const auto& [label, box, score] : detections)
            rows.push_back({label, box.x, box.y, box.width, box.height, score});
        }
        return images;
      });

  Predictions predictions(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    for (const Json& row : items[i])
      predictions[i].push_back({row[0], {row[1], row[2], row[3], row[4]}, row[5]});
  }
  return predictions;
}

}  // namespace blindspot
