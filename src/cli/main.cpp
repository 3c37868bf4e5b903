#include <fmt/ranges.h>

#include <cstring>
#include <opencv2/core/utility.hpp>
#include <set>

#include "cli/commands.h"
#include "cli/config.h"
#include "cli/console.h"
#include "cli/usage.h"
#include "cli/version.h"
#include "core/error.h"
#include "core/launch.h"
#include "core/team.h"
#include "workspace/observer.h"

namespace blindspot {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

/// Under a launcher, the ranks share the work of these commands. Any other runs once for each rank.
void join_if_shared(const CLI::App& command, std::span<char*> arguments, Console& console) {
  const std::set<std::string> shared{"grow", "demo", "train", "outpaint", "ablate", "label", "generate"};
  if (!shared.contains(command.get_name()) && command.get_parent()->get_name() != "tune") return;
  join_team(fmt::format("{}\n{}", fs::current_path().string(), fmt::join(arguments.subspan(1), "\n")),
            console);
  if (!team().leads()) console.follow(team().place().rank);
}

int run(int argc, char** argv) {
  Console console;
  // We work on many images at once; threads within one image would only get in each other's way.
  // Unless a back end is named, OpenCV first searches every file beside its library for one.
  setenv("OPENCV_PARALLEL_BACKEND", "builtin", /*replace=*/0);
  cv::setNumThreads(0);

  CLI::App app("Grows an object-detection dataset where the detector is weakest.", "blindspot");
  app.set_version_flag(
      "--version", [] { return "blindspot " BLINDSPOT_VERSION "\n" + describe_build(); },
      "Print the version, the device and the libraries");
  app.require_subcommand(1);
  app.option_defaults()->always_capture_default();
  add_grow(app, console);
  add_demo(app, console);
  add_outpaint(app, console);
  add_gate(app, console);
  add_ablate(app, console);
  add_train(app, console);
  add_predict(app, console);
  add_export(app, console);
  add_check(app, console);
  add_convert(app, console);
  add_eval(app, console);
  add_report(app, console);
  add_generate(app, console);
  add_label(app, console);
  add_caption(app, console);
  add_rephrase(app, console);
  add_tune(app, console);
  add_status(app, console);
  add_completion(app, console);
  add_config_options(app, [&](const CLI::App& command, const std::string& config) {
    join_if_shared(command, {argv, argv + argc}, console);
    const CLI::Option *out = command.get_option_no_throw("--out"),
                      *preview = command.get_option_no_throw("--preview");
    if (out != nullptr && (preview == nullptr || preview->empty()))
      console.journal.expect(out->as<std::string>(), config);
  });
  workspace_observer = [&](const fs::path& folder) { console.journal.opened(folder); };

  try {
    app.parse(argc, argv);
    if (std::fflush(stdout) != 0) throw Error("cannot write the results: {}", std::strerror(errno));
    console.journal.finish();
    return 0;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    console.fail(explain(app, error));
    return kWrongUsage;
  } catch (const UsageError& error) {
    console.fail(error.what());
    return kWrongUsage;
  } catch (const std::exception& error) {
    console.fail(error.what());
    return kFailed;
  }
}

}  // namespace
}  // namespace blindspot

int main(int argc, char** argv) {
  const int status = blindspot::run(argc, argv);
  blindspot::leave_team(status);
  // Taking libtorch apart would add a tenth of a second.
  std::fflush(stdout);
  std::_Exit(status);
}
