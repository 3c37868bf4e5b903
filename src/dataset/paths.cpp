#include "dataset/paths.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "core/error.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

constexpr int kMaxFolderDepth = 32;

std::string_view split_of_word(std::string_view word) {
  static const std::map<std::string_view, std::string_view> splits = {
      {"train", "train"}, {"training", "train"}, {"trainval", "train"},
      {"val", "val"},     {"valid", "val"},      {"validation", "val"},
      {"minival", "val"}, {"test", "test"},      {"testing", "test"}};
  const auto found = splits.find(word);
  return found == splits.end() ? "" : found->second;
}

/// `open` holds the folders that the walk is inside, to which a link may lead back.
void walk(const fs::path& folder, std::set<fs::path>& open, std::vector<fs::path>& files) {
  if (open.size() > kMaxFolderDepth) {
    throw Error("{} is nested more than {} folders deep", folder.string(), kMaxFolderDepth);
  }
  const auto [place, first_visit] = open.insert(fs::canonical(folder));
  if (!first_visit) return;
  for (const fs::directory_entry& entry : entries_of(folder)) {
    std::error_code unreadable;
    if (!entry.is_directory(unreadable)) {
      files.push_back(entry.path());
    } else if (!fs::exists(entry.path() / kOutputMark, unreadable) &&
               !fs::exists(entry.path() / kLedgerName, unreadable)) {
      walk(entry.path(), open, files);
    }
  }
  open.erase(place);
}

std::optional<fs::path> child_like(const fs::path& folder, std::string_view name) {
  std::error_code absent;
  if (fs::exists(folder / name, absent)) return folder / name;
  const std::string wanted = lower(name);
  const std::string_view split = split_of_word(wanted);
  for (const fs::directory_entry& entry : entries_of(folder)) {
    const std::string found = lower(entry.path().filename().native());
    if (found == wanted || (!split.empty() && split == split_of_word(found))) return entry.path();
  }
  return std::nullopt;
}

}  // namespace

std::string extension_of(const fs::path& path) {
  const std::string& text = path.native();
  const std::size_t dot = text.find_last_of("./");
  return dot == std::string::npos || text[dot] == '/' ? "" : lower(std::string_view(text).substr(dot));
}

bool is_image(const fs::path& path) {
  static const std::set<std::string> extensions = {".jpg",  ".jpeg", ".jfif", ".png",
                                                   ".webp", ".bmp",  ".tif",  ".tiff"};
  return extensions.contains(extension_of(path));
}

std::vector<std::string_view> parts_of(std::string_view written) {
  std::vector<std::string_view> parts = pieces_of(written, "/\\");
  std::erase(parts, ".");
  return parts;
}

std::string_view split_named(std::string_view name) {
  std::string letters = lower(name);
  std::ranges::replace_if(letters, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  std::string_view named;
  for (const std::string_view word : pieces_of(letters, " ")) {
    const std::string_view split = split_of_word(word);
    if (split.empty()) continue;
    if (!named.empty() && named != split) return "";
    named = split;
  }
  return named;
}

std::string_view split_in(std::string_view path) {
  std::string_view innermost;
  for (const std::string_view part : parts_of(path)) {
    if (const std::string_view split = split_named(part); !split.empty()) innermost = split;
  }
  return innermost;
}

std::vector<fs::directory_entry> entries_of(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    const std::string_view name = below(folder, entry.path());
    if (!name.starts_with('.') && name != "__MACOSX") entries.push_back(entry);
  }
  std::ranges::sort(entries, natural_less, [&](const auto& entry) { return below(folder, entry.path()); });
  return entries;
}

std::vector<fs::path> files_under(const fs::path& folder) {
  std::set<fs::path> open;
  std::vector<fs::path> files;
  walk(folder, open, files);
  return files;
}

std::string_view below(const fs::path& folder, const fs::path& path) {
  std::string_view rest = path.native();
  if (rest.starts_with(folder.native())) rest.remove_prefix(folder.native().size());
  if (rest.starts_with('/')) rest.remove_prefix(1);
  return rest;
}

std::optional<fs::path> follow(const fs::path& folder, std::span<const std::string_view> parts) {
  std::optional<fs::path> place = folder;
  for (const std::string_view part : parts) {
    if (std::error_code absent; !place || !fs::is_directory(*place, absent)) return std::nullopt;
    place = part == ".." ? fs::canonical(*place).parent_path() : child_like(*place, part);
  }
  return place;
}

std::optional<fs::path> locate(const std::vector<fs::path>& bases, std::string_view written) {
  const std::vector<std::string_view> parts = parts_of(written);
  if (written.starts_with('/')) {
    if (auto found = follow("/", parts)) return found;
  }
  std::span rest(parts);
  do {
    for (const fs::path& base : bases) {
      if (auto found = follow(base, rest)) return found;
    }
    // What is left of "valid/images" without its split would be somebody else's images.
    if (rest.empty() || !split_of_word(lower(rest.front())).empty()) break;
    rest = rest.subspan(1);
  } while (!rest.empty());
  return std::nullopt;
}

std::string unused_name(const std::string& name, std::unordered_set<std::string>& taken) {
  const std::size_t dot = std::min(name.rfind('.'), name.size());
  std::string unused = name;
  // Counting from the number of names so far finds a free one at once, however many clash.
  for (std::size_t number = taken.size() + 1; !taken.insert(unused).second; ++number) {
    unused = fmt::format("{}-{}{}", name.substr(0, dot), number, name.substr(dot));
  }
  return unused;
}

}  // namespace blindspot
