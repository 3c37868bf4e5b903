#include "text/caption.h"

#include "cli/commands.h"
#include "cli/compute_options.h"
#include "core/error.h"
#include "core/json.h"
#include "dataset/io.h"
#include "roles/perception.h"
#include "text/templates.h"

namespace blindspot {
namespace {

struct CaptionArguments {
  fs::path data;
  std::string split = "train";
  std::string domain;
  std::optional<std::string> form;
  std::optional<std::string> captioner;
  Compute compute;
  bool json = false;
};

std::vector<std::string> write_captions(const CaptionArguments& arguments, std::span<const Sample> samples,
                                        const std::vector<std::string>& classes, Progress& progress) {
  if (!arguments.captioner)
    return caption_samples(samples, classes, {arguments.domain, arguments.form.value_or("caption")},
                           progress);
  const std::string question =
      fill_instruction(Template(arguments.form.value_or("describe")), arguments.domain, classes);
  const auto models = load_models(arguments.compute);
  return describe_samples(*models->captioner(*arguments.captioner, progress), samples, question, progress);
}

void run(const CaptionArguments& arguments, Progress& progress) {
  const Dataset dataset = read_dataset(arguments.data, progress);
  const std::vector<Sample>& samples = dataset.split(arguments.split);
  if (samples.empty()) throw Error("{} has no {} images", arguments.data.string(), arguments.split);
  const auto captions = write_captions(arguments, samples, dataset.class_names(), progress);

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
  const auto arguments = std::make_shared<CaptionArguments>();
  CLI::App* command = app.add_subcommand("caption", "Describe each image from its labels and its light");
  command->footer("Example:\n  blindspot caption data.yaml --domain \"highway camera\"");
  command->add_option("DATA", arguments->data, "A folder, a data.yaml or a COCO file")->required();
  command->add_option("--split", arguments->split, "train, val or test");
  command->add_option("--domain", arguments->domain, "What the images are of, in a few words");
  command->add_option(
      "--captioner", arguments->captioner,
      "A model that sees the images, in place of the labels: SmolVLM's id or folder, or a server");
  command->add_option("--template", arguments->form,
                      "Your own copy of templates/caption.txt, or of describe.txt with --captioner");
  add_compute_options(*command, arguments->compute);
  command->add_flag("--json", arguments->json, "Print a list of {file, caption}");
  command->callback([arguments, &progress] { run(*arguments, progress); });
}

}  // namespace blindspot
