#include "cli/tune_generator.h"

#include "cli/choice.h"
#include "cli/compute_options.h"
#include "cli/training_options.h"
#include "core/error.h"
#include "core/json.h"
#include "dataset/io.h"
#include "dataset/splits.h"
#include "dataset/text.h"
#include "roles/painter_tuning.h"
#include "text/caption.h"

namespace blindspot {
namespace {

struct TuneGeneratorArguments {
  fs::path data;
  std::optional<fs::path> captions;
  CaptionOptions wording;
  PainterTuning job;
  std::optional<int> steps, batch;
  Compute compute;
  bool json = false;
};

/// From lines of a file's name, a tab and a caption, as `caption` prints them.
std::vector<std::string> given_captions(const fs::path& file, std::span<const Sample> samples) {
  const std::string text = read_text(file);
  std::map<std::string_view, std::string_view> by_name;
  for (const std::string_view line : lines_of(text)) {
    const std::size_t tab = line.find('\t');
    if (tab != std::string_view::npos) by_name[trimmed(line.substr(0, tab))] = trimmed(line.substr(tab));
  }
  std::vector<std::string> captions;
  for (const Sample& sample : samples) {
    const auto found = by_name.find(sample.name);
    if (found == by_name.end())
      throw Error("{} has no line of {}, a tab and its caption", file.string(), sample.name);
    captions.emplace_back(found->second);
  }
  return captions;
}

/// Those that `grow` trains on with the same seed, so that the model never sees a held-out one.
std::vector<CaptionedImage> training_images(const TuneGeneratorArguments& arguments, Progress& progress) {
  Dataset dataset = read_dataset(arguments.data, progress);
  prepare_for_training(dataset, {.seed = arguments.job.seed}, progress);
  const std::vector<std::string> captions =
      arguments.captions ? given_captions(*arguments.captions, dataset.train)
                         : caption_samples(dataset.train, dataset.class_names(), arguments.wording, progress);
  std::vector<CaptionedImage> images;
  images.reserve(captions.size());
  for (std::size_t i = 0; i < captions.size(); ++i)
    images.push_back({dataset.train[i].image, dataset.train[i].digest, captions[i]});
  return images;
}

void run(const TuneGeneratorArguments& arguments, Progress& progress) {
  PainterTuning job = arguments.job;
  const bool scratch = job.model == kFromScratch;
  job.steps = arguments.steps.value_or(scratch ? 4000 : job.steps);
  job.batch = arguments.batch.value_or(scratch ? 16 : job.batch);
  job.images = training_images(arguments, progress);
  stop_resumably_on_interrupt();
  load_models(arguments.compute)->tune_painter(job, progress);

  const Json losses = Json::parse(read_file(job.out / kTuningRecord)).at("losses");
  if (arguments.json) {
    fmt::print("{}",
               pretty({{"generator", job.out.string()}, {"images", job.images.size()}, {"losses", losses}}));
  } else {
    fmt::print("Tuned on {} for {}. Use it with --generator {}\n", counted(job.images.size(), "image"),
               counted(losses.size(), "step"), job.out.string());
  }
}

}  // namespace

void add_tune_generator(CLI::App& tune, Progress& progress) {
  const auto arguments = std::make_shared<TuneGeneratorArguments>();
  PainterTuning& job = arguments->job;
  CLI::App& command = *tune.add_subcommand("generator", "Teach a diffusion model to paint your images");
  command.footer(
      "Example:\n  blindspot tune generator data.yaml --generator black-forest-labs/FLUX.2-klein-4B --out "
      "tuned");
  command.add_option("DATA", arguments->data, "A folder, a data.yaml or a COCO file")->required();
  command
      .add_option("--generator", job.model, "A Hugging Face id, a folder, or scratch for a small new model")
      ->required();
  command.add_option("--out", job.out, "A new folder, or that of a tuning to go on with")->required();
  command.add_option("--domain", arguments->wording.domain, "What the images are of, in a few words");
  command
      .add_option("--captions", arguments->captions, "Your own captions, as `blindspot caption` prints them")
      ->excludes("--domain");
  using enum PainterTuning::Method;
  add_choice(command, "--method", job.method, {{"lora", lora}, {"lokr", lokr}, {"all", all}},
             "What learns; from scratch, all weights do");
  command.add_option("--rank", job.rank, "LoRA's rank")->check(CLI::Range(1, 1024));
  command.add_option("--factor", job.factor, "LoKr's factor: a lower one tunes more")
      ->check(CLI::Range(2, 1024));
  using enum PainterTuning::Optimiser;
  add_choice(command, "--optimiser", job.optimiser, {{"adamw", adamw}, {"prodigy", prodigy}},
             "Prodigy finds its own learning rate");
  command
      .add_option("--learning-rate", job.learning_rate,
                  "[0.0001; 0.00001 for all weights, 0.001 from scratch, 1 with Prodigy]")
      ->check(CLI::PositiveNumber);
  command.add_option("--steps", arguments->steps, "[1000; 4000 from scratch]")->check(CLI::Range(1, 500'000));
  command.add_option("--batch", arguments->batch, "Images in a step [4; 16 from scratch]")
      ->check(CLI::Range(1, 1024));
  command.add_option("--size", job.side, "Images get the area of a square with this side [the model's own]")
      ->check(CLI::Range(16, 4096));
  command.add_option("--seed", job.seed, "Seed of every random choice; give `grow` the same one");
  command.add_flag("--json", arguments->json, "Print {generator, images, losses}");
  add_compute_options(command, arguments->compute);
  command.callback([arguments, &progress] { run(*arguments, progress); });
}

}  // namespace blindspot
