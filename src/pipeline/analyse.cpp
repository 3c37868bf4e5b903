#include "pipeline/analyse.h"

#include "metrics/umap.h"
#include "pipeline/score.h"
#include "pipeline/transfer.h"

namespace blindspot {
namespace {

/// How many of each go on the map, beside the validation images that the diagnosis embedded.
constexpr std::size_t kTrainingMapped = 64, kSyntheticMapped = 96;

/// The detector for which round 1 made its images.
const Trained& first_scorer(const Grown& grown) {
  if (grown.yours) return grown.yours->detector;
  const auto after_v0 = std::ranges::find_if(
      grown.stages, [](const Contender& stage) { return stage.arm == kGrown && stage.round == 0; });
  return (after_v0 == grown.stages.end() ? grown.stages.front() : *after_v0).detector;
}

/// By id, which is drawing lots.
std::vector<Sample> some_kept(std::span<const Candidate> candidates) {
  std::map<std::string_view, const Sample*> kept;
  for (const Candidate& candidate : candidates) {
    if (candidate.verdict == Verdict::kept) kept.emplace(candidate.id, &candidate.sample);
  }
  std::vector<Sample> samples;
  for (const auto& [id, sample] : kept | std::views::take(kSyntheticMapped)) samples.push_back(*sample);
  return samples;
}

std::vector<MapPoint> map_images(const Setting& setting, const Grown& grown, SampleEmbedder& embedder) {
  const Dataset& dataset = setting.material.dataset;
  std::set<std::size_t> weak;
  for (const auto& [weakness, share] : grown.rounds.front().targets) {
    if (weakness.significant && is_of_images(weakness.kind)) weak.insert_range(weakness.images);
  }

  std::vector<MapPoint> points;
  std::vector<Embedding> rows;
  const auto add = [&](MapPoint::Kind kind, std::span<const Sample> samples,
                       std::span<const Embedding> embeddings) {
    for (std::size_t i = 0; i < embeddings.size(); ++i) {
      if (embeddings[i].empty()) continue;
      const bool is_weak = kind == MapPoint::Kind::validation && weak.contains(i);
      points.push_back({is_weak ? MapPoint::Kind::weak : kind, samples[i].name});
      rows.push_back(embeddings[i]);
    }
  };
  const std::vector<Sample> synthetic = some_kept(grown.candidates);
  add(MapPoint::Kind::training, dataset.train, embedder.embed(dataset.train, kTrainingMapped));
  add(MapPoint::Kind::synthetic, synthetic, embedder.embed(synthetic));
  add(MapPoint::Kind::validation, dataset.val, setting.material.diagnoser.embeddings());
  if (embedder.failure()) return {};
  for (std::size_t i = 0; const Point& place : umap(rows, setting.options.seed)) points[i++].place = place;
  return points;
}

}  // namespace

Exhibits gather_exhibits(const Setting& setting, const Grown& grown, const Summary& summary,
                         SampleEmbedder& embedder) {
  const Dataset& dataset = setting.material.dataset;
  const auto on_test = [&](const std::string& arm) {
    return predict_split(setting.run, std::ranges::find(grown.arms, arm, &Contender::arm)->detector,
                         dataset.test);
  };
  Exhibits exhibits{.dataset = dataset,
                    .candidates = grown.candidates,
                    .diagnosed = predict_split(setting.run, first_scorer(grown), dataset.val),
                    .control = on_test(summary.control),
                    .grown = on_test(kGrown),
                    .map = map_images(setting, grown, embedder)};
  for (const Harvest& harvest : grown.harvests) {
    if (harvest.round > 0) exhibits.strategies[to_string(harvest.strategy)] = harvest.candidates;
  }
  return exhibits;
}

Analyses analyse(const Setting& setting, const Grown& grown, const Exhibits& exhibits) {
  const Dataset& dataset = setting.material.dataset;
  Analyses analyses{.remaining = setting.material.diagnoser.weaknesses(grown.arms[grown.handed_back].detector,
                                                                       setting.options.seed),
                    .fates = follow_mistakes(dataset.test, exhibits.control, exhibits.grown),
                    .census = take_census(dataset, grown.candidates)};
  if (setting.options.transfer) analyses.transfer = try_transfer(setting, grown);
  return analyses;
}

}  // namespace blindspot
