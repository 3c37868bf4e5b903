#include "cli/own_options.h"

#include "core/error.h"
#include "core/process.h"

namespace blindspot {

void add_own_options(CLI::App& command, OwnOptions& options) {
  constexpr const char* kGroup = "Your own detector";
  command
      .add_option("--detector", options.detector, "An ONNX file to diagnose, and to score the images with")
      ->group(kGroup);
  const auto read = [&options](const std::string& line) {
    options.trainer = split_command(line);
    if (!options.trainer_takes("{data}") || !options.trainer_takes("{out}"))
      throw UsageError("--trainer needs {{data}} and {{out}}, as in \"python train.py {{data}} {{out}}\"");
  };
  CLI::Option* trainer = command
                             .add_option_function<std::string>(
                                 "--trainer", read,
                                 "A command that trains on {data}, a YOLO data.yaml, and leaves an ONNX "
                                 "file in {out}; it may also take {start} and {seed}")
                             ->type_name("COMMAND")
                             ->group(kGroup);
  for (const char* ours : {"--steps", "--time", "--model", "--weights", "--size", "--window", "--batch",
                           "--learning-rate", "--mosaic", "--mixup", "--transfer"}) {
    trainer->excludes(ours);
  }
}

}  // namespace blindspot
