#include "pipeline/per_sample.h"

namespace blindspot {

std::vector<Json> items_per_sample(const Run& run, const SampleWork& work, std::span<const Sample> samples,
                                   const std::function<Json(std::span<const Sample>)>& compute) {
  constexpr std::size_t kStoredTogether = 32;
  const auto key_of = [&](std::size_t i) {
    return ItemKey(work.kind, Json::array({work.maker, samples[i].digest}));
  };
  std::vector<Json> items(samples.size());
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (auto stored = run.workspace.find(key_of(i))) {
      items[i] = *std::move(stored);
    } else {
      missing.push_back(i);
    }
  }

  for (std::size_t first = 0; first < missing.size(); first += kStoredTogether) {
    const auto indices = std::span(missing).subspan(first, std::min(kStoredTogether, missing.size() - first));
    std::vector<Sample> some;
    for (const std::size_t i : indices) some.push_back(samples[i]);
    const Json results = compute(some);
    for (std::size_t n = 0; n < indices.size(); ++n)
      run.workspace.store(key_of(indices[n]), items[indices[n]] = results[n]);
    run.progress.advance(work.task, first + indices.size(), missing.size());
  }
  return items;
}

}  // namespace blindspot
