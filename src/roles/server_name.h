#pragma once

#include <string>

namespace blindspot {

/// Whether a model's name is a server's: "http://…", "https://…" or "localhost:8080".
bool is_server(const std::string& name);

}  // namespace blindspot
