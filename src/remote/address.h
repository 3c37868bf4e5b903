#pragma once

#include <optional>
#include <string>

#include "core/files.h"

namespace blindspot {

/// A model server as a user names one: its URL, and settings after a hash, of which the model's name needs no
/// "model=". "http://localhost:8000/v1#qwen3:8b,parallel=8,timeout=2m,key=MY_KEY".
struct Address {
  /// Refuses a URL that could hold a secret, without repeating it.
  explicit Address(const std::string& typed);

  bool is_loopback() const;
  bool is_openai() const { return (url + "/").starts_with("https://api.openai.com/"); }

  std::string url;  ///< With no settings, and with no slash at its end.
  std::string host;
  bool has_path = false;

  std::string model;
  std::optional<int> parallel;       ///< Requests at once.
  double timeout = 600;              ///< Seconds for one reply.
  int tokens = 512;                  ///< The most that a chat reply may have.
  std::optional<fs::path> workflow;  ///< The user's own, for ComfyUI.
  /// The Authorization header's two parts, from the variable that the settings name. Empty if there is none.
  std::string scheme, secret;
};

}  // namespace blindspot
