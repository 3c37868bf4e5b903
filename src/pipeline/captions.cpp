#include "pipeline/captions.h"

#include "pipeline/per_sample.h"
#include "roles/perception.h"
#include "text/caption.h"
#include "text/templates.h"

namespace blindspot {

Captions::Captions(const Setting& setting) : setting_(setting) {
  const std::optional<std::string>& name = setting.options.captioner;
  if (!name) return;
  const Run& run = setting.run;
  run.workspace.once({"captioner", *name},
                     [&] { return run.models.captioner(*name, run.progress) != nullptr; });
}

std::vector<std::string> Captions::ask_captioner(std::span<const Sample> samples) const {
  const Run& run = setting_.run;
  const GrowOptions& options = setting_.options;
  const std::string question = fill_instruction(Template("describe"), options.domain, setting_.classes);
  std::unique_ptr<Captioner> captioner;
  const std::vector<Json> items =
      items_per_sample(run, {"caption", *options.captioner + '\n' + question, "Captioning"}, samples,
                       [&](std::span<const Sample> some) -> Json {
                         if (!captioner) captioner = run.models.captioner(*options.captioner, run.progress);
                         Progress silent;
                         return describe_samples(*captioner, some, question, silent);
                       });
  return {items.begin(), items.end()};
}

std::vector<RewriteRequest> Captions::requests_for(std::span<const Order> orders) {
  std::vector<Sample> missing;
  std::vector<std::string*> places;
  for (const Order& order : orders) {
    const auto [entry, is_new] = known_.try_emplace(order.source);
    if (!is_new) continue;
    missing.push_back(*order.source);
    places.push_back(&entry->second);
  }
  const std::vector<std::string> captions =
      setting_.options.captioner ? ask_captioner(missing)
                                 : caption_samples(missing, setting_.classes, {}, setting_.run.progress);
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = captions[i];

  std::vector<RewriteRequest> requests;
  requests.reserve(orders.size());
  for (const Order& order : orders)
    requests.push_back({known_.at(order.source), order.condition, order.seed});
  return requests;
}

}  // namespace blindspot
