#pragma once

#include <span>

#include "remote/server.h"

namespace blindspot {

/// The model that the address names, or else the only one on offer.
std::string choose_model(const Server& server, std::span<const std::string> offered);

/// A model behind an OpenAI-style API.
struct ListedModel {
  std::string base;  ///< The path that the API's own begin with.
  std::string id;
  std::string owner;  ///< Most servers put their own name here. Empty if it is not listed.
};

/// Nothing if the address names no model and the server has no list of them.
std::optional<ListedModel> find_listed_model(const Server& server);

}  // namespace blindspot
