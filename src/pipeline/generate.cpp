#include "pipeline/generate.h"

#include "core/hash.h"
#include "core/parallel.h"

namespace blindspot {
namespace {

/// Writes the image, and returns all else that is known of it.
Json make(const Order& order, const Generator& generator, const Gate& gate, const fs::path& file) {
  Generated made = generator.generate(*order.source, order.prompt, order.seed);
  const Judgement judgement = made.defect.empty() ? gate.judge(made) : Judgement{false, made.defect};
  write_image(file, made.picture.pixels);

  Json objects = Json::array();
  for (const Object& object : made.picture.objects) {
    objects.push_back(
        {object.label, object.box.x, object.box.y, object.box.width, object.box.height, object.ignore});
  }
  return {{"source", order.source->name},
          {"prompt", order.prompt},
          {"seed", order.seed},
          {"width", made.picture.pixels.cols},
          {"height", made.picture.pixels.rows},
          {"objects", objects},
          {"donors", made.donors},
          {"accepted", judgement.accepted},
          {"reason", judgement.reason},
          {"scores", judgement.scores}};
}

Sample to_sample(const Json& item, const ItemKey& key, const fs::path& file) {
  Sample sample{.image = file,
                .name = "synthetic_" + file.filename().string(),
                .width = item["width"],
                .height = item["height"]};
  sample.digest = key.id;
  for (const Json& row : item["objects"])
    sample.objects.push_back({row[0], {row[1], row[2], row[3], row[4]}, row[5]});
  return sample;
}

}  // namespace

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
    const Json item = run.workspace.once(key, file, [&] { return make(order, generator, gate, file); });
    candidates[i] = {.id = key.id,
                     .round = round,
                     .weakness = order.weakness,
                     .source = order.source->name,
                     .donors = item["donors"],
                     .prompt = order.prompt,
                     .seed = order.seed,
                     .generator = generator.name(),
                     .sample = to_sample(item, key, file),
                     .gate_scores = item["scores"],
                     .verdict = item["accepted"] ? Verdict::pending : Verdict::rejected,
                     .reason = item["reason"]};
  });
  return candidates;
}

}  // namespace blindspot
