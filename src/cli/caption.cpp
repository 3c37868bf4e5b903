#include "text/caption.h"

#include "cli/commands.h"
#include "core/error.h"
#include "core/json.h"
#include "dataset/io.h"

namespace blindspot {
namespace {

struct Arguments {
  fs::path data;
  std::string split = "train";
  CaptionOptions options;
  bool json = false;
};

void run(const Arguments& arguments, Progress& progress) {
  const Dataset dataset = read_dataset(arguments.data, progress);
  const std::vector<Sample>& samples = dataset.split(arguments.split);
  if (samples.empty()) throw Error("{} has no {} images", arguments.data.string(), arguments.split);
  const auto captions = caption_samples(samples, dataset.class_names(), arguments.options, progress);

  Json rows = Json::array();
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (arguments.json) {
      rows.push_back({{"file", samples[i].name}, {"caption", captions[i]}});
    } else {
      fmt::print("{}\t{}\n", samples[i].name, captions[i]);
    }
  }
  if (arguments.json) fmt::print("{}", pretty(rows));
}

}  // namespace

void add_caption(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App* command = app.add_subcommand("caption", "Describe each image from its labels and its light");
  command->footer("Example:\n  blindspot caption data.yaml --domain \"highway camera\"");
  command->add_option("DATA", arguments->data, "A folder, a data.yaml or a COCO file")->required();
  command->add_option("--split", arguments->split, "train, val or test");
  command->add_option("--domain", arguments->options.domain, "What the images are of, in a few words");
  command->add_option("--template", arguments->options.form, "Your own copy of templates/caption.txt");
  command->add_flag("--json", arguments->json, "Print a list of {file, caption}");
  command->callback([arguments, &progress] { run(*arguments, progress); });
}

}  // namespace blindspot
