#include "cli/commands.h"
#include "cli/journal.h"
#include "core/duration.h"
#include "core/error.h"
#include "core/format_version.h"
#include "core/lock.h"

namespace blindspot {
namespace {

/// A run holds the lock on its ledger for as long as it lives, and removes its status when it has finished.
Json status_of(const fs::path& folder) {
  if (!fs::exists(folder / kLedgerName)) throw Error("{} is not the folder of a run", folder.string());
  const bool running = !FileLock(folder / kLedgerName, FileLock::kTry).held();
  const fs::path file = folder / kStatusName;
  if (!fs::exists(file))
    return {{"state", running ? "running" : fs::exists(folder / kConfigName) ? "finished" : "stopped"}};

  Json status = Json::parse(read_file(file, 1 << 20), nullptr, /*allow_exceptions=*/false);
  if (!status.contains("format")) throw Error("{} is damaged", file.string());
  require_known_format(file.native(), status["format"], kStatusFormat);
  status["state"] = running ? "running" : status.contains("error") ? "failed" : "stopped";
  return status;
}

void print(const Json& status) {
  const std::string state = status["state"];
  if (!status.contains("lines")) return fmt::print("{}\n", state);
  const auto since = [&](const char* key) {
    return format_duration(std::max(0.0, std::difftime(std::time(nullptr), status.at(key))));
  };
  if (state == "running") {
    fmt::print("running for {}, as process {} on {}; last heard {} ago\n", since("started"),
               status.at("process").dump(), status.at("host").get<std::string>(), since("updated"));
  } else {
    fmt::print("{} {} ago; the same command goes on from here\n", state, since("updated"));
  }
  for (const std::string line : status["lines"]) fmt::print("  {}\n", line);
  if (status.contains("task")) {
    const Json& task = status["task"];
    const bool timed = state == "running" && task.at("seconds_left").is_number();
    fmt::print("  {}: {}/{}{}\n", task.at("name").get<std::string>(), task.at("done").dump(),
               task.at("total").dump(),
               timed ? fmt::format(", {} left", format_duration(task["seconds_left"])) : "");
  }
  if (status.contains("error")) fmt::print("  error: {}\n", status["error"].get<std::string>());
}

}  // namespace

void add_status(CLI::App& app, Progress& /*progress*/) {
  struct Arguments {
    fs::path folder;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command =
      *app.add_subcommand("status", "Say whether a run is still going, and how far it has come");
  command.footer("Example: blindspot status run");
  command.add_option("DIR", arguments->folder, "The run's --out")->required();
  command.add_flag("--json", arguments->json, "Print JSON");
  command.callback([arguments] {
    const Json status = status_of(arguments->folder);
    arguments->json ? fmt::print("{}", pretty(status)) : print(status);
  });
}

}  // namespace blindspot
