#include "remote/environment.h"

#include <cpr/session.h>

namespace blindspot {

std::string variable(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

fs::path cache_home() {
  return variable("XDG_CACHE_HOME", variable("HOME") + "/.cache");
}

void trust_named_authorities(cpr::Session& session) {
  if (const std::string authorities = variable("SSL_CERT_FILE"); !authorities.empty())
    session.SetSslOptions(cpr::Ssl(cpr::ssl::CaInfo{authorities}));
}

}  // namespace blindspot
