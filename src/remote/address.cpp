#include "remote/address.h"

#include <curl/curl.h>

#include <regex>

#include "core/base64.h"
#include "core/duration.h"
#include "core/error.h"
#include "dataset/text.h"
#include "remote/environment.h"

namespace blindspot {
namespace {

/// Empty if the URL has no such part.
std::string part_of(CURLU* url, CURLUPart which) {
  char* text = nullptr;
  curl_url_get(url, which, &text, 0);
  const std::unique_ptr<char, void (*)(void*)> owner(text, curl_free);
  return text != nullptr ? text : "";
}

int count_in(std::string_view name, std::string_view text, int most) {
  const std::optional<int> count = parse_number<int>(text);
  if (!count || *count < 1 || *count > most)
    throw UsageError("a server's {}= takes a number from 1 to {}", name, most);
  return *count;
}

/// No message may repeat `name`: it could be the secret itself, typed in the wrong place.
std::string secret_in(const std::string& name) {
  std::string secret(trimmed(variable(name.c_str())));
  if (secret.empty())
    throw UsageError("a server's key= and login= take the name of an environment variable that is set");
  if (std::ranges::any_of(secret, [](unsigned char c) { return c < ' '; }))
    throw UsageError("{} holds a line break or another control character", name);
  return secret;
}

void apply(std::string_view setting, Address& address) {
  const std::size_t sign = setting.find('=');
  const std::string_view name = sign == std::string_view::npos ? "model" : trimmed(setting.substr(0, sign));
  const std::string value(trimmed(setting.substr(sign + 1)));
  if (name == "model") {
    address.model = value;
  } else if (name == "parallel") {
    address.parallel = count_in(name, value, 256);
  } else if (name == "timeout") {
    address.timeout = parse_duration(value);
  } else if (name == "tokens") {
    address.tokens = count_in(name, value, 100'000);
  } else if (name == "workflow") {
    address.workflow = value;
  } else if (name == "key") {
    address.scheme = "Bearer";
    address.secret = secret_in(value);
  } else if (name == "login") {
    address.scheme = "Basic";
    address.secret = to_base64(secret_in(value));
  } else {
    throw UsageError("a server's settings are model, parallel, timeout, tokens, workflow, key and login");
  }
}

}  // namespace

Address::Address(const std::string& typed) {
  const std::size_t hash = std::min(typed.find('#'), typed.size());
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  const std::string bare(trimmed(std::string_view(typed).substr(0, hash)));
  if (const CURLUcode fault = curl_url_set(parsed.get(), CURLUPART_URL, bare.c_str(), CURLU_GUESS_SCHEME))
    throw UsageError("a server's URL cannot be read: {}", curl_url_strerror(fault));
  for (const CURLUPart part : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY}) {
    if (part_of(parsed.get(), part).empty()) continue;
    throw UsageError(
        "a server's URL may hold no password or query; put a key in a variable, and add #key=THE_VARIABLE");
  }
  host = lower(part_of(parsed.get(), CURLUPART_HOST));
  url = part_of(parsed.get(), CURLUPART_URL);
  url.erase(url.find_last_not_of('/') + 1);
  has_path = part_of(parsed.get(), CURLUPART_PATH).find_first_not_of('/') != std::string::npos;

  for (const std::string_view setting : pieces_of(std::string_view(typed).substr(hash), "#,"))
    apply(setting, *this);
  if (secret.empty() && is_openai() && !variable("OPENAI_API_KEY").empty())
    apply("key=OPENAI_API_KEY", *this);
}

bool Address::is_loopback() const {
  return std::regex_match(host, std::regex(R"(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])"));
}

}  // namespace blindspot
