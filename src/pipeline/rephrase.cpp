#include "pipeline/rephrase.h"

#include "text/caption.h"
#include "text/pairs.h"

namespace blindspot {
namespace {

Json to_items(std::span<const RewriteRequest> requests) {
  Json items = Json::array();
  for (const RewriteRequest& request : requests)
    items.push_back({request.caption, request.condition, request.seed});
  return items;
}

}  // namespace

StoredRephraser::StoredRephraser(const Run& run, const RephraserOptions& options,
                                 std::vector<std::string> classes, std::uint64_t seed)
    : run_(run),
      model_(run.models.rephraser(options, run.progress)),
      classes_(std::move(classes)),
      seed_(seed),
      identity_(model_->fingerprint()) {}

std::vector<RewriteRequest> StoredRephraser::requests_for(std::span<const Order> orders) const {
  std::vector<Sample> sources;
  for (const Order& order : orders) sources.push_back(*order.source);
  const std::vector<std::string> captions = caption_samples(sources, classes_, {}, run_.progress);
  std::vector<RewriteRequest> requests;
  requests.reserve(orders.size());
  for (std::size_t i = 0; i < orders.size(); ++i)
    requests.push_back({captions[i], orders[i].condition, orders[i].seed});
  return requests;
}

std::vector<Order> StoredRephraser::rewrite(std::span<const Order> orders, int count) {
  const std::size_t stored_together = 128 / count;
  std::vector<Order> rewritten;
  for (std::size_t first = 0; first < orders.size(); first += stored_together) {
    const auto some = orders.subspan(first, std::min(stored_together, orders.size() - first));
    const std::vector<RewriteRequest> requests = requests_for(some);
    const Json item = run_.workspace.once({"rewrites", {identity_, count, to_items(requests)}}, [&] {
      Progress silent;
      const Rewrites rewrites = model_->rewrite(requests, adapter_, {.count = count}, silent);
      return Json{{"prompts", rewrites.prompts}, {"drawn", rewrites.drawn}, {"invalid", rewrites.invalid}};
    });
    drawn_ += item["drawn"].get<std::size_t>();
    invalid_ += item["invalid"].get<std::size_t>();
    for (std::size_t i = 0; i < some.size(); ++i) {
      std::vector<std::string> prompts = item["prompts"][i];
      prompts.resize(count, some[i].prompt);
      for (const std::string& prompt : prompts) rewritten.emplace_back(some[i]).prompt = prompt;
    }
    run_.progress.advance("Writing prompts", first + some.size(), orders.size());
  }
  return rewritten;
}

void StoredRephraser::warm_up(std::span<const Order> orders) {
  const std::vector<RewriteRequest> requests = requests_for(orders);
  learn(to_items(requests), [&](const fs::path& out) {
    model_->warm_up(requests, adapter_, out, {.seed = seed_}, run_.progress);
  });
}

void StoredRephraser::tune(std::span<const PreferencePair> pairs) {
  Json items = Json::array();
  for (const PreferencePair& pair : pairs) items.push_back({pair.message, pair.chosen, pair.rejected});
  learn(items, [&](const fs::path& out) {
    model_->tune(pairs, adapter_, out, {.seed = seed_}, run_.progress);
    write_pairs(out / "pairs.jsonl", pairs);
  });
}

void StoredRephraser::learn(const Json& examples, const std::function<void(const fs::path&)>& write_adapter) {
  const ItemKey key("adapter", {identity_, seed_, examples});
  const fs::path folder = run_.workspace.file(key, "");
  run_.workspace.once(key, folder, [&] {
    fs::remove_all(folder);
    write_adapter(folder);
    return true;
  });
  adapter_ = folder;
  identity_ = key.id;
}

}  // namespace blindspot
