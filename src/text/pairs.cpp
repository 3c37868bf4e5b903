#include "text/pairs.h"

#include "core/error.h"
#include "core/parse_json.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

Json message(const char* role, const std::string& content) {
  return {{"role", role}, {"content", content}};
}

/// The texts of a field by role. A plain string is of the role `main`, the only one that must be there.
std::map<std::string, std::string> read_turns(const Json& row, const char* field, const std::string& main) {
  if (!row.contains(field)) throw Error("\"{}\" is missing", field);
  if (row[field].is_string()) return {{main, row[field]}};
  std::map<std::string, std::string> turns;
  for (const Json& turn : row[field]) {
    const std::string role = turn.at("role");
    const bool expected = role == main || (role == "system" && main == "user");
    if (!expected || !turns.emplace(role, turn.at("content")).second) {
      throw Error("\"{}\" has an extra {} message; only a single exchange can be tuned on", field, role);
    }
  }
  if (!turns.contains(main)) throw Error("\"{}\" has no {} message", field, main);
  return turns;
}

PreferencePair read_pair(const Json& row) {
  auto prompt = read_turns(row, "prompt", "user");
  PreferencePair pair = {.instruction = prompt["system"],
                         .message = prompt["user"],
                         .chosen = read_turns(row, "chosen", "assistant").at("assistant"),
                         .rejected = read_turns(row, "rejected", "assistant").at("assistant")};
  if (row.contains("condition") && !row["condition"].is_null()) pair.condition = row["condition"];
  return pair;
}

}  // namespace

std::vector<PreferencePair> read_pairs(const fs::path& file) {
  const std::string text = read_text(file);
  std::vector<PreferencePair> pairs;
  int number = 0;
  for (const std::string_view line : lines_of(text)) {
    ++number;
    if (line.empty()) continue;
    try {
      const Json row = Json::accept(line) ? parse_json(line) : Json();
      if (!row.is_object()) throw Error("each line must be one JSON object");
      pairs.push_back(read_pair(row));
    } catch (const std::exception& error) {
      throw Error("{}:{}: {}", file.string(), number, error.what());
    }
  }
  if (pairs.empty()) throw Error("{} holds no pairs", file.string());
  return pairs;
}

void write_pairs(const fs::path& file, std::span<const PreferencePair> pairs) {
  std::string text;
  for (const PreferencePair& pair : pairs) {
    Json prompt = Json::array();
    if (!pair.instruction.empty()) prompt.push_back(message("system", pair.instruction));
    prompt.push_back(message("user", pair.message));
    const Json row = {{"prompt", prompt},
                      {"chosen", Json::array({message("assistant", pair.chosen)})},
                      {"rejected", Json::array({message("assistant", pair.rejected)})},
                      {"condition", pair.condition}};
    text += compact(row) + '\n';
  }
  write_file(file, text);
}

}  // namespace blindspot
