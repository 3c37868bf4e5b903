#include "report/report.h"

#include "cli/commands.h"
#include "core/error.h"
#include "dataset/io.h"
#include "pipeline/run.h"
#include "report/stored.h"

namespace blindspot {
namespace {

struct ReportArguments {
  fs::path run;
  std::optional<fs::path> out;
  std::size_t part = 1;
  bool json = false;
};

/// The run's own copy of them, so that its folder is all that is needed.
std::vector<Sample> training_images(const fs::path& run, Progress& progress) {
  for (const std::string_view name : {std::string_view("real"), kExportName}) {
    if (Progress silent; fs::exists(run / name)) return read_dataset(run / name, silent).train;
  }
  progress.warn(fmt::format("{} is gone, so the synthetic images are shown without their sources",
                            (run / kExportName).string()));
  return {};
}

void write_page(const ReportArguments& arguments, Progress& progress) {
  if (arguments.out) require_html("--out", *arguments.out);
  const StoredReport report(arguments.run);
  if (arguments.part > report.part_count())
    throw UsageError("--part {} is past the last, which is {}", arguments.part, report.part_count());
  const fs::path path = arguments.out.value_or(
      arguments.run /
      (arguments.part == 1 ? std::string(kReportName) : fmt::format("report-{}.html", arguments.part)));
  report.write(arguments.part, training_images(arguments.run, progress), path);
  fmt::print("{}", arguments.json ? pretty({{"report", path}, {"parts", report.part_count()}})
                                  : path.string() + '\n');
}

}  // namespace

void add_report(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<ReportArguments>();
  CLI::App& command =
      *app.add_subcommand("report", "Write a run's report again, or with other images to review");
  command.footer("Example: blindspot report run --part 2");
  command.add_option("DIR", arguments->run, "The folder of a finished grow, demo or outpaint")->required();
  command.add_option("--part", arguments->part, "Which 120 of the synthetic images to show")
      ->check(CLI::Range(1, 1'000'000));
  command.add_option("--out", arguments->out,
                     "The .html file; by default DIR/report.html, or report-PART.html");
  command.add_flag("--json", arguments->json, "Print JSON");
  command.callback([arguments, &progress] { write_page(*arguments, progress); });
}

}  // namespace blindspot
