#pragma once

#include <chrono>
#include <optional>

#include "core/files.h"
#include "core/json.h"

namespace blindspot {

inline constexpr std::string_view kConfigName = "config.yaml";
inline constexpr std::string_view kStatusName = "status.json";
inline constexpr int kStatusFormat = 1;

/// Keeps two files in a run's folder: its options, and until it has finished, what it is doing. They are
/// first written when it has something to report, so a run that is refused changes neither.
class Journal {
 public:
  void expect(const fs::path& folder, const std::string& config);
  /// Nothing is written until the expected folder has been opened as a workspace.
  void opened(const fs::path& folder);

  void advance(std::string_view task, std::size_t done, std::size_t total,
               std::optional<double> seconds_left);
  void say(std::string_view line);
  void fail(std::string_view message);
  void finish();

 private:
  void write();

  fs::path expected_;
  std::string config_;
  std::optional<fs::path> folder_;
  Json status_;
  bool begun_ = false;
  std::chrono::steady_clock::time_point next_write_;
};

}  // namespace blindspot
