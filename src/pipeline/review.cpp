#include "pipeline/review.h"

#include "core/error.h"
#include "dataset/csv.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

constexpr std::size_t kIdLength = 16;

/// The digest at the end of a synthetic image's name.
std::optional<std::string> id_in(const std::string& name) {
  const std::string stem = lower(fs::path(name).stem().string());
  const std::string id = stem.substr(stem.find_last_not_of("0123456789abcdef") + 1);
  return id.size() == kIdLength ? std::optional(id) : std::nullopt;
}

bool was_made(const Workspace& workspace, const std::string& id) {
  return std::ranges::any_of(std::array{"candidate", "outpainting"}, [&](const char* kind) {
    ItemKey key(kind, {});
    key.id = id;
    return workspace.find(key).has_value();
  });
}

}  // namespace

std::set<std::string> read_rejections(const fs::path& file) {
  const std::string text = read_text(file);
  std::set<std::string> ids;
  for (std::size_t number = 0; const std::string_view line : lines_of(text)) {
    ++number;
    if (line.empty() || line.starts_with('#')) continue;
    const std::vector<std::string> cells = parse_csv(line, ',').front();
    if (number == 1 && cells.front() == "file") continue;
    const std::optional<std::string> id = id_in(cells.front());
    // A second name on the line would be lost without a word.
    if (!id || cells.front().find("synthetic_") != cells.front().rfind("synthetic_") ||
        (cells.size() > 1 && cells[1].starts_with("synthetic_"))) {
      throw Error(
          "{}, line {}: expected the name of one synthetic image, such as synthetic_0123456789abcdef.jpg",
          file.string(), number);
    }
    ids.insert(*id);
  }
  return ids;
}

std::set<std::string> record_rejections(const Workspace& workspace, const std::set<std::string>& ids) {
  const fs::path file = workspace.folder() / kRejectedName;
  std::set<std::string> all = fs::exists(file) ? read_rejections(file) : std::set<std::string>();
  std::string added;
  for (const std::string& id : ids) {
    if (!all.insert(id).second) continue;
    if (!was_made(workspace, id)) {
      throw Error(
          "--reject names synthetic_{}, which the run in {} has not made; is the list from another run?", id,
          workspace.folder().string());
    }
    added += fmt::format("synthetic_{}.jpg\n", id);
  }
  if (added.empty()) return all;
  std::string text =
      fs::exists(file) ? read_text(file) : "# Rejected in review. Delete a line to take it back.\n";
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  write_file(file, text + added);
  return all;
}

void drop_rejected(std::span<Candidate> candidates, const std::set<std::string>& ids) {
  const auto kept = [&] { return std::ranges::count(candidates, Verdict::kept, &Candidate::verdict); };
  if (kept() == 0) return;
  for (Candidate& candidate : candidates) {
    if (!ids.contains(candidate.id)) continue;
    candidate.verdict = Verdict::rejected;
    candidate.reason = "rejected in review";
  }
  if (kept() == 0)
    throw Error("{} rejects every image that round {} kept", kRejectedName, candidates.front().round);
}

}  // namespace blindspot
