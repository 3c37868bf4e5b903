#include "dataset/formats/xml.h"

#include <strings.h>

#include <algorithm>

#include "core/error.h"
#include "dataset/text.h"

namespace blindspot::xml {

constexpr std::uintmax_t kMaxXmlBytes = 1 << 30;

pugi::xml_node child(pugi::xml_node node, const char* name) {
  return node.find_child([&](pugi::xml_node other) { return strcasecmp(other.name(), name) == 0; });
}

std::string_view text_of(pugi::xml_node node) {
  return trimmed(node.text().get());
}

int size_of(std::string_view text) {
  return std::clamp(parse_decimal(text).value_or(0), 0.0, 1e9);
}

Box between(double x1, double y1, double x2, double y2) {
  return bounds_of({{{x1, y1}, {x2, y2}}});
}

File::File(const fs::path& path) : path_(path) {
  const std::string text = read_file(path, kMaxXmlBytes);
  for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos; ++at) line_ends_.push_back(at);
  const pugi::xml_parse_result result = document_.load_buffer(text.data(), text.size());
  if (!result)
    throw Error("{}:{}: broken XML: {}", path.string(), line_at(result.offset), result.description());
}

void File::refuse(pugi::xml_node node, std::string_view cause) const {
  throw Error("{}:{}: {}", path_.string(), line_of(node), cause);
}

double File::number(pugi::xml_node node, std::string_view name, std::string_view text) const {
  const auto value = parse_decimal(trimmed(text));
  if (!value) refuse(node, fmt::format("`{}` must be a number, and is `{:.40}`", name, text));
  if (std::abs(*value) > kMaxNumber) refuse(node, fmt::format("{} is too large a number", *value));
  return *value;
}

int File::line_at(std::ptrdiff_t offset) const {
  return std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin() + 1;
}

int ClassTable::label_of(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  return labels_.try_emplace(std::string(name), labels_.size()).first->second;
}

void ClassTable::apply(std::vector<Category> listed, Draft& draft) const {
  std::map<std::string, int> places;
  for (int place = 0; const Category& category : listed) places.emplace(category.name, place++);
  std::vector<int> renumbered(labels_.size());
  for (const auto& [name, label] : labels_) {
    const auto [place, is_new] = places.emplace(name, listed.size());
    if (is_new) listed.push_back({.name = name});
    renumbered[label] = place->second;
  }
  for (Entry& entry : draft.entries) {
    for (Object& object : entry.sample.objects) object.label = renumbered[object.label];
  }
  draft.classes = std::move(listed);
}

}  // namespace blindspot::xml
