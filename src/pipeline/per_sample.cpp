#include "pipeline/per_sample.h"

namespace blindspot {

std::vector<Json> items_per_sample(const Run& run, const SampleWork& work, std::span<const Sample> samples,
                                   const std::function<Json(std::span<const Sample>)>& compute) {
  constexpr std::size_t kStoredTogether = 32;
  std::vector<Item> items;
  for (const Sample& sample : samples)
    items.push_back({{work.kind, Json::array({work.maker, sample.digest})}});
  return run.workspace.each(items, {kStoredTogether, run.progress, work.task}, [&](const auto& indices) {
    std::vector<Sample> some;
    for (const std::size_t i : indices) some.push_back(samples[i]);
    return compute(some);
  });
}

}  // namespace blindspot
