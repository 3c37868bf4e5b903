#include "roles/server_name.h"

#include <regex>

#include "dataset/text.h"

namespace blindspot {

bool is_server(const std::string& name) {
  const std::string opening = lower(trimmed(name).substr(0, 300));
  return std::regex_search(opening, std::regex(R"(^(https?://|[-.\w]+:\d+($|[/#])))"));
}

}  // namespace blindspot
