#include "cli/commands.h"
#include "cli/compute_options.h"
#include "core/error.h"
#include "roles/onnx_files.h"

namespace blindspot {

void add_export(CLI::App& app, Progress& /*progress*/) {
  struct Arguments {
    fs::path detector;
    fs::path onnx;
    Compute compute;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand("export", "Write a detector as an ONNX file, for deployment");
  command.footer("Example: blindspot export run --onnx model.onnx");
  command.add_option("DETECTOR", arguments->detector, "A detector's file, or the folder of its run")
      ->required();
  command.add_option("--onnx", arguments->onnx, "The file to write")->required();
  add_compute_options(command, arguments->compute);
  command.callback([arguments] {
    const auto& [detector, onnx, compute] = *arguments;
    if (!is_onnx(onnx)) throw UsageError("--onnx {}: the name must end in .onnx", onnx.string());
    if (is_onnx(detector_file(detector)))
      throw Error("{} is an ONNX file already", detector_file(detector).string());
    load_models(compute)->export_onnx(detector, onnx);
    fmt::print("{}\n", onnx.string());
  });
}

}  // namespace blindspot
