#include "pipeline/captions.h"

#include "text/caption.h"

namespace blindspot {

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
      caption_samples(missing, setting_.classes, {}, setting_.run.progress);
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = captions[i];

  std::vector<RewriteRequest> requests;
  requests.reserve(orders.size());
  for (const Order& order : orders)
    requests.push_back({known_.at(order.source), order.condition, order.seed});
  return requests;
}

}  // namespace blindspot
