#pragma once

#include <string>

#include "core/files.h"

namespace cpr {
class Session;
}

namespace blindspot {

/// An environment variable; `otherwise` if it is unset or empty.
std::string variable(const char* name, const std::string& otherwise = "");

/// The folder of the user's caches.
fs::path cache_home();

/// Passes on SSL_CERT_FILE, which libcurl does not read by itself.
void trust_named_authorities(cpr::Session& session);

}  // namespace blindspot
