#include "remote/model_list.h"

#include <fmt/ranges.h>

#include "core/error.h"

namespace blindspot {

std::string choose_model(const Server& server, std::span<const std::string> offered) {
  const Address& address = server.address();
  if (offered.empty()) throw Error("{} offers no model", address.url);
  if (address.model.empty() && offered.size() == 1) return offered.front();
  if (std::ranges::contains(offered, address.model)) return address.model;
  throw Error("{0} {1}; name one as {0}#MODEL: {2}", address.url,
              address.model.empty() ? "offers several models" : "has no model " + address.model,
              server.quoted(fmt::to_string(fmt::join(offered, ", "))));
}

std::optional<ListedModel> find_listed_model(const Server& server) {
  ListedModel model{server.address().has_path ? "" : "/v1", server.address().model};
  const Json list = server.probe(model.base + "/models");
  if (!list.contains("data")) return model.id.empty() ? std::nullopt : std::optional(model);

  std::vector<std::string> ids;
  for (const Json& entry : list["data"]) ids.push_back(entry.value("id", ""));
  // A name is not held to the list, since servers also answer to aliases.
  if (model.id.empty()) model.id = choose_model(server, ids);
  for (const Json& entry : list["data"]) {
    const Json owner = entry.value("owned_by", Json());
    if (entry.value("id", "") == model.id && owner.is_string()) model.owner = owner;
  }
  return model;
}

}  // namespace blindspot
