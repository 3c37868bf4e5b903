#include "cli/commands.h"
#include "cli/compute_options.h"
#include "core/error.h"
#include "core/heap.h"
#include "core/parallel.h"
#include "dataset/io.h"
#include "dataset/splits.h"
#include "dataset/text.h"
#include "metrics/detections_file.h"
#include "pipeline/embed.h"
#include "report/evaluation.h"
#include "report/examples.h"

namespace blindspot {
namespace {

struct EvalArguments {
  fs::path data;
  fs::path detections;
  fs::path detector;
  fs::path baseline;
  fs::path report;
  std::string split;
  std::string embedder = kDefaultEmbedder;
  Compute compute;
  bool json = false;

  bool baseline_is_detector() const {
    return !baseline.empty() && lower(baseline.extension().string()) != ".json";
  }
  bool runs_detector() const { return !detector.empty() || baseline_is_detector(); }
};

std::string choose_split(const Dataset& dataset, const EvalArguments& arguments) {
  if (arguments.split.empty()) return !dataset.test.empty() ? "test" : !dataset.val.empty() ? "val" : "train";
  if (dataset.split(arguments.split).empty()) {
    throw Error("{} has no {} split; leave out --split to score what it has", arguments.data.string(),
                arguments.split);
  }
  return arguments.split;
}

/// COCO labels are scored as they stand, which looks for no image. This finds those that are there.
void locate_images(Dataset& dataset, const fs::path& data) {
  const auto key = [](const Sample& sample) {
    return sample.id ? std::to_string(*sample.id) : fs::path(sample.name).filename().string();
  };
  Progress silent;  // It would tell of mending labels that we do not use.
  const Dataset located = read_dataset(data, silent);
  for (const std::string_view split : kSplits) {
    std::map<std::string, fs::path> images;
    for (const Sample& sample : located.split(split)) images[key(sample)] = sample.image;
    for (Sample& sample : dataset.split(split)) sample.image = images[key(sample)];
  }
}

bool on_disk(const Sample& sample) {
  return fs::is_regular_file(sample.image);
}

class Evaluator {
 public:
  Evaluator(const EvalArguments& arguments, Progress& progress)
      : arguments_(arguments),
        progress_(progress),
        dataset_(read_dataset(arguments.data, progress, {.as_stated = true})),
        split_(choose_split(dataset_, arguments)),
        samples_(dataset_.split(split_)),
        classes_(dataset_.class_names()) {}

  Evaluation run() {
    if (arguments_.runs_detector() || !arguments_.report.empty()) find_images();
    const Predictions found =
        arguments_.detector.empty() ? read(arguments_.detections) : detect(arguments_.detector);
    Evaluation evaluation{.dataset = arguments_.data,
                          .split = dataset_.val.empty() && dataset_.test.empty() ? "" : split_,
                          .classes = classes_,
                          .scores = score(samples_, found, classes_)};
    Predictions before;
    if (!arguments_.baseline.empty()) {
      before = arguments_.baseline_is_detector() ? detect(arguments_.baseline) : read(arguments_.baseline);
      evaluation.baseline = {.ap = average_precision(samples_, before, classes_.size()),
                             .hard_score = score_hard_objects(samples_, before, found, classes_.size())};
    }
    if (arguments_.report.empty()) return evaluation;

    const std::vector<int> blocks =
        has_images_ ? frame_blocks(samples_, progress_) : separate_blocks(samples_.size());
    evaluation.diagnosis = diagnose(found, blocks);
    if (evaluation.baseline)
      evaluation.baseline->gain = measure_gain(samples_, before, found, classes_.size(), blocks, 0);
    return evaluation;
  }

 private:
  void find_images() {
    if (dataset_.format == Format::coco) locate_images(dataset_, arguments_.data);
    const auto missing = std::ranges::find_if_not(samples_, on_disk);
    has_images_ = missing == samples_.end();
    if (has_images_) return;
    const std::string fault =
        fmt::format("{}: there is no image {}", arguments_.data.string(), missing->name);
    if (arguments_.runs_detector()) throw Error("{}", fault);
    progress_.warn(fault + ", so the report takes each image as independent, and groups none by its look");
  }

  Predictions read(const fs::path& file) { return read_detections(file, dataset_, samples_, progress_); }

  Models& models() {
    if (!models_) models_ = load_models(arguments_.compute);
    return *models_;
  }

  Predictions detect(const fs::path& file) {
    return detect_samples(*models().detector(file), samples_, classes_, kScoringMinScore, progress_);
  }

  Diagnosis diagnose(const Predictions& found, Blocks blocks) {
    if (!has_images_)
      return {find_weaknesses(samples_, found, classes_, {}, blocks, 0), find_mistakes(samples_, found)};
    const std::vector<Look> looks = measure_looks(samples_, progress_);
    std::vector<Look> training;
    if (split_ != "train") training = usual_looks(dataset_.train, progress_);
    const std::vector<Embedding> embeddings =
        SampleEmbedder(arguments_.embedder, models(), progress_).embed(samples_);
    const std::vector<Weakness> weaknesses =
        find_weaknesses(samples_, found, classes_, {looks, training, embeddings}, blocks, 0);
    return {weaknesses, find_mistakes(samples_, found), weak_examples(weaknesses, samples_, found, classes_)};
  }

  const EvalArguments& arguments_;
  Progress& progress_;
  Dataset dataset_;
  std::string split_;
  const std::vector<Sample>& samples_;
  std::vector<std::string> classes_;
  bool has_images_ = false;
  std::unique_ptr<Models> models_;
};

void evaluate(const EvalArguments& arguments, Progress& progress) {
  if (arguments.detections.empty() == arguments.detector.empty()) {
    throw UsageError("eval needs either --detections FILE or --detector FILE");
  }
  if (!arguments.report.empty()) require_html("--report", arguments.report);
  for (const fs::path& input : {arguments.detections, arguments.detector, arguments.baseline}) {
    if (!input.empty() && !fs::exists(input)) throw Error("{} does not exist", input.string());
  }
  if (arguments.compute.threads > 0) limit_threads(arguments.compute.threads);
  prefer_huge_pages();

  const Evaluation evaluation = Evaluator(arguments, progress).run();
  if (evaluation.diagnosis) write_report(evaluation, arguments.report);
  fmt::print("{}", arguments.json ? pretty(evaluation) : to_text(evaluation));
}

}  // namespace

void add_eval(CLI::App& app, Progress& progress) {
  const auto arguments = std::make_shared<EvalArguments>();
  CLI::App& command = *app.add_subcommand("eval", "Score a detector or its boxes, and find where it is weak");
  command.footer("Example: blindspot eval data.yaml --detector run/detector.safetensors --report eval.html");
  command.add_option("DATA", arguments->data, "A folder, a data.yaml or a COCO file")->required();
  command.add_option("--detections", arguments->detections, "COCO results, or what predict --json prints");
  command.add_option("--detector", arguments->detector, "A detector's file, or the folder of its run");
  command.add_option("--split", arguments->split, "By default test, else val, else all there is")
      ->check(CLI::IsMember({"train", "val", "test"}));
  command.add_option("--baseline", arguments->baseline,
                     "A detector or a .json of detections to compare with; adds mAP w/o TP");
  command.add_option("--report", arguments->report,
                     "Also find weaknesses and kinds of error, and write this .html file");
  command.add_option("--embedder", arguments->embedder, kEmbedderHelp);
  command.add_flag("--json", arguments->json, "Print JSON, with figures from 0 to 1");
  add_compute_options(command, arguments->compute);
  command.callback([arguments, &progress] { evaluate(*arguments, progress); });
}

}  // namespace blindspot
