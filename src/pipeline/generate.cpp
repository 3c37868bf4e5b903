#include "pipeline/generate.h"

#include "core/hash.h"
#include "core/parallel.h"
#include "pipeline/record.h"

namespace blindspot {

std::vector<Candidate> generate(const Run& run, std::span<const Order> orders, const Generator& generator,
                                const Gate& gate, int round) {
  std::vector<Commission> commissions;
  for (const Order& order : orders) commissions.push_back({order.source, order.prompt, order.seed});
  generator.prepare(commissions);

  const std::string makers = generator.fingerprint() + '\n' + gate.fingerprint();
  std::vector<Candidate> candidates(orders.size());
  parallel_for(orders.size(), run.progress, "Making images", [&](std::size_t i) {
    const Order& order = orders[i];
    const ItemKey key("candidate", {makers, fingerprint({order.source, 1}), order.prompt, order.seed});
    const fs::path file = run.workspace.file(key, ".jpg");
    const Json item = run.workspace.once(key, file, [&] {
      Generated made = generator.generate(*order.source, order.prompt, order.seed);
      const Judgement judgement = made.defect.empty() ? gate.judge(made) : Judgement{false, made.defect};
      return write_record(made, judgement, file);
    });
    Candidate& candidate = candidates[i] = read_record(item, key, file);
    candidate.round = round;
    candidate.weakness = order.weakness;
    candidate.source = order.source->name;
    candidate.prompt = order.prompt;
    candidate.seed = order.seed;
    candidate.generator = generator.name();
  });
  return candidates;
}

}  // namespace blindspot
