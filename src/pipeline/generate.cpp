#include "pipeline/generate.h"

#include <thread>

#include "core/hash.h"
#include "core/parallel.h"
#include "pipeline/record.h"

namespace blindspot {

/// In a batch, which ends with its slowest image.
constexpr std::size_t kImagesPerThread = 16;

std::vector<Candidate> generate(const Run& run, std::span<const Order> orders, const Generator& generator,
                                const Gate& gate, int round) {
  std::vector<Commission> commissions;
  for (const Order& order : orders) commissions.push_back({order.source, order.prompt, order.seed});
  generator.prepare(commissions);

  const std::string makers = generator.fingerprint() + '\n' + gate.fingerprint();
  std::vector<Item> items;
  for (const Order& order : orders) {
    const ItemKey key("candidate", {makers, fingerprint({order.source, 1}), order.prompt, order.seed});
    items.push_back({key, run.workspace.file(key, ".jpg")});
  }
  const Errand errand{kImagesPerThread * std::thread::hardware_concurrency(), run.progress, "Making images"};
  const std::vector<Json> records = run.workspace.each(items, errand, [&](const auto& indices) {
    std::vector<Json> made(indices.size());
    parallel_for(indices.size(), [&](std::size_t n) {
      const Order& order = orders[indices[n]];
      Generated image = generator.generate(*order.source, order.prompt, order.seed);
      const Judgement judgement = image.defect.empty() ? gate.judge(image) : Judgement{false, image.defect};
      made[n] = write_record(image, judgement, items[indices[n]].file);
    });
    return made;
  });

  std::vector<Candidate> candidates;
  for (std::size_t i = 0; i < orders.size(); ++i) {
    const Order& order = orders[i];
    Candidate& candidate = candidates.emplace_back(read_record(records[i], items[i].key, items[i].file));
    candidate.round = round;
    candidate.weakness = order.weakness;
    candidate.source = order.source->name;
    candidate.prompt = order.prompt;
    candidate.seed = order.seed;
    candidate.generator = generator.name();
  }
  return candidates;
}

}  // namespace blindspot
