#include <cstring>
#include <opencv2/core/utility.hpp>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/usage.h"
#include "core/error.h"

namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

}  // namespace

int main(int argc, char** argv) {
  using namespace blindspot;
  Console console;
  // We work on many images at once; threads within one image would only get in each other's way.
  cv::setNumThreads(0);

  CLI::App app("Grows an object-detection dataset where the detector is weakest.", "blindspot");
  app.set_version_flag("--version", "blindspot " BLINDSPOT_VERSION);
  app.require_subcommand(1);
  app.option_defaults()->always_capture_default();
  add_grow(app, console);
  add_demo(app, console);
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

  try {
    app.parse(argc, argv);
    if (std::fflush(stdout) != 0) throw Error("cannot write the results: {}", std::strerror(errno));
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
