#include <fmt/format.h>

#include <memory>

#include "cli/commands.h"
#include "cli/format_option.h"
#include "core/json.h"
#include "dataset/io.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

struct ConvertArguments {
  fs::path data;
  std::optional<Format> format;
  fs::path out;
  bool json = false;
};

void convert(const ConvertArguments& arguments, Progress& progress) {
  Dataset dataset = read_dataset(arguments.data, progress);
  Json splits = Json::object();
  std::string text;
  for (const std::string_view split : kSplits) {
    const std::size_t images = dataset.split(split).size();
    if (images == 0) continue;
    splits[split]["images"] = images;
    text += fmt::format("{}{} in {}", text.empty() ? "" : ", ", counted(images, "image"), split);
  }
  write_dataset(std::move(dataset), *arguments.format, arguments.out, progress);
  if (arguments.json) {
    fmt::print("{}", pretty({{"out", arguments.out.string()}, {"splits", splits}}));
  } else {
    fmt::print("Wrote {}: {}.\n", arguments.out.string(), text);
  }
}

}  // namespace

void add_convert(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<ConvertArguments>();
  CLI::App* command = app.add_subcommand("convert", "Rewrite a dataset in another format");
  command->add_option("DATA", arguments->data, "A folder, a data.yaml, a COCO file or a CVAT file")
      ->required();
  add_format_option(*command, arguments->format, "The format to write")->required();
  command->add_option("--out", arguments->out, "A new or empty folder")->required();
  command->add_flag("--json", arguments->json, "Print the result as JSON");
  command->footer("Example: blindspot convert data.yaml --to coco --out roads-coco");
  command->callback([arguments, &progress] { convert(*arguments, progress); });
}

}  // namespace blindspot
