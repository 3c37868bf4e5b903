#include "pipeline/rephrase.h"

#include "core/error.h"
#include "core/team.h"
#include "metrics/bootstrap.h"
#include "roles/server_name.h"
#include "text/pairs.h"

namespace blindspot {
namespace {

constexpr std::size_t kRewritesStoredTogether = 160;
constexpr int kWarmUpEpochs = 4;

Json to_items(std::span<const RewriteRequest> requests) {
  Json items = Json::array();
  for (const RewriteRequest& request : requests)
    items.push_back({request.caption, request.condition, request.seed});
  return items;
}

/// The item that holds a model's fingerprint, under all that can be known without loading it.
ItemKey model_key(const RephraserOptions& options) {
  std::map<std::string, std::int64_t> written;
  if (fs::is_directory(options.model)) {
    for (const fs::directory_entry& file : fs::directory_iterator(options.model))
      written[file.path().filename()] = file.last_write_time().time_since_epoch().count();
  }
  return {"rephraser",
          {options.model, written, options.instruction, options.conditions, options.classes, options.free}};
}

}  // namespace

StoredRephraser::StoredRephraser(const Run& run, RephraserOptions options, TuneOptions tuning)
    : run_(run), options_(std::move(options)), tuning_(std::move(tuning)) {
  fingerprint_ = run.workspace.once(model_key(options_), [&] { return load()->fingerprint(); });
}

std::unique_ptr<Rephraser> StoredRephraser::load() const {
  try {
    return run_.models.rephraser(options_, run_.progress);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    const bool to_fetch = !is_server(options_.model) && !fs::is_directory(options_.model);
    throw Error("--rephraser: {}{}. Or use --strategy manual, which needs no language model", error.what(),
                to_fetch ? ". A folder needs all of a model's .json and .safetensors files" : "");
  }
}

const Rephraser& StoredRephraser::model() {
  if (!model_) model_ = load();
  if (model_->fingerprint() != fingerprint_) {
    run_.workspace.store(model_key(options_), model_->fingerprint());
    throw Error("{} has changed since this run began; the same command now writes its prompts anew",
                options_.model);
  }
  return *model_;
}

Rewrites StoredRephraser::rewrite(std::span<const RewriteRequest> requests, const Adapter& adapter,
                                  const RewriteOptions& options) {
  // A model reads a caption once for all the requests of a batch that have it.
  std::vector<std::size_t> order = all_indices(requests.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return rewrite_message(requests[i]); });

  const std::size_t together = kRewritesStoredTogether / options.count;
  std::vector<std::vector<RewriteRequest>> batches((order.size() + together - 1) / together);
  for (std::size_t n = 0; n < order.size(); ++n) batches[n / together].push_back(requests[order[n]]);
  std::vector<Item> items;
  items.reserve(batches.size());
  for (const auto& batch : batches)
    items.push_back({{"rewrites", {adapter.id, options.count, options.list_instruction, to_items(batch)}}});
  const std::vector<Json> written =
      run_.workspace.each(items, {1, run_.progress, "Writing prompts"}, [&](const auto& one) {
        Progress silent;
        const Rewrites made = model().rewrite(batches[one.front()], adapter.folder, options, silent);
        return Json::array({{{"prompts", made.prompts}, {"drawn", made.drawn}, {"invalid", made.invalid}}});
      });

  Rewrites all{.prompts = std::vector<std::vector<std::string>>(requests.size())};
  for (std::size_t n = 0; const Json& item : written) {
    all.drawn += item["drawn"].get<std::size_t>();
    all.invalid += item["invalid"].get<std::size_t>();
    for (const Json& prompts : item["prompts"]) prompts.get_to(all.prompts[order[n++]]);
  }
  return all;
}

StoredRephraser::Adapter StoredRephraser::warm_up(std::span<const RewriteRequest> requests) {
  return learn({fingerprint_, to_items(requests)}, [&](const fs::path& out) {
    model().warm_up(requests, std::nullopt, out,
                    {.shape = tuning_.shape, .epochs = kWarmUpEpochs, .seed = tuning_.seed}, run_.progress);
  });
}

StoredRephraser::Adapter StoredRephraser::tune(std::span<const PreferencePair> pairs, const Adapter& from) {
  Json items = Json::array();
  for (const PreferencePair& pair : pairs) items.push_back({pair.message, pair.chosen, pair.rejected});
  return learn({from.id, tuning_.epochs, tuning_.batch, tuning_.learning_rate, tuning_.beta, items},
               [&](const fs::path& out) {
                 model().tune(pairs, from.folder, out, tuning_, run_.progress);
                 team().alone([&] { write_pairs(out / "pairs.jsonl", pairs); });
               });
}

StoredRephraser::Adapter StoredRephraser::learn(
    const Json& inputs, const std::function<void(const fs::path&)>& write_adapter) const {
  const auto& [rank, alpha, layers, projections] = tuning_.shape;
  const ItemKey key("adapter", {tuning_.seed, rank, alpha, layers, projections, inputs});
  const fs::path folder = run_.workspace.file(key, "");
  run_.workspace.together({key, folder}, [&] {
    team().alone([&] { fs::remove_all(folder); });
    write_adapter(folder);
    return true;
  });
  return {key.id, folder};
}

}  // namespace blindspot
