#include "cli/journal.h"

#include <sys/utsname.h>
#include <unistd.h>

#include "core/error.h"

namespace blindspot {

void Journal::expect(const fs::path& folder, const std::string& config) {
  expected_ = folder;
  config_ = config;
}

void Journal::opened(const fs::path& folder) {
  if (std::error_code absent; !fs::equivalent(folder, expected_, absent)) return;
  folder_ = folder;
  utsname system{};
  uname(&system);
  status_ = {{"format", kStatusFormat},
             {"host", system.nodename},
             {"process", getpid()},
             {"started", std::time(nullptr)},
             {"lines", Json::array()}};
}

void Journal::advance(std::string_view task, std::size_t done, std::size_t total,
                      std::optional<double> seconds_left) {
  if (!folder_) return;
  const bool was_shown = done >= total && status_.erase("task") > 0;
  if (!was_shown && std::chrono::steady_clock::now() < next_write_) return;
  if (done < total)
    status_["task"] = {{"name", task}, {"done", done}, {"total", total}, {"seconds_left", seconds_left}};
  write();
}

void Journal::say(std::string_view line) {
  constexpr std::size_t kLinesKept = 5;
  if (!folder_) return;
  Json& lines = status_["lines"];
  lines.push_back(line);
  if (lines.size() > kLinesKept) lines.erase(0);
  write();
}

void Journal::fail(std::string_view message) {
  if (!begun_) return;
  status_["error"] = message;
  try {
    write();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a full disk may be the very error being reported.
  }
}

void Journal::finish() {
  if (!folder_) return;
  write();
  fs::remove(*folder_ / kStatusName);
}

void Journal::write() {
  next_write_ = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  status_["updated"] = std::time(nullptr);
  write_file(*folder_ / kStatusName, pretty(status_));
  if (!std::exchange(begun_, true)) write_file(*folder_ / kConfigName, config_);
}

}  // namespace blindspot
