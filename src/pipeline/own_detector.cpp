#include "pipeline/own_detector.h"

#include <fmt/ranges.h>

#include <regex>

#include "core/disk.h"
#include "core/error.h"
#include "core/process.h"
#include "core/random.h"
#include "core/team.h"
#include "dataset/io.h"
#include "dataset/text.h"
#include "pipeline/arms.h"
#include "roles/in_classes.h"
#include "roles/onnx_files.h"

namespace blindspot {
namespace {

constexpr std::size_t kLinesShown = 20;

/// Of all that decides a model's boxes, wherever it lies.
std::vector<std::string> digests_of(const fs::path& model) {
  std::vector<std::string> digests;
  for (const auto& [copy, file] : files_of_model(model, model)) digests.push_back(digest(read_file(file)));
  std::ranges::sort(digests);
  return digests;
}

/// Of the scripts, configs and weights that the command names, as `FILE` or `key=FILE`.
std::vector<std::string> named_files(const std::vector<std::string>& command) {
  std::vector<std::string> digests;
  for (const std::string& word : command) {
    const fs::path file = word.substr(word.find('=') + 1);
    if (std::error_code error; fs::is_regular_file(file, error)) digests.push_back(digest(read_file(file)));
  }
  return digests;
}

std::string filled_in(const std::string& word, const std::map<std::string, std::string>& values) {
  static const std::regex placeholder(R"(\{(data|out|start|seed)\})");
  std::string result, rest = word;
  for (std::smatch found; std::regex_search(rest, found, placeholder); rest = found.suffix())
    result += found.prefix().str() + values.at(found[1]);
  return result + rest;
}

/// Every sample equally often, and some drawn by lot once more, with boxes alone.
std::vector<Sample> repeated(std::span<const Sample> samples, std::size_t length, std::uint64_t seed) {
  std::vector<Sample> once(samples.begin(), samples.end());
  for (Sample& sample : once) {
    for (Object& object : sample.objects) object.polygons.clear();
  }
  if (length != once.size()) Random(seed).shuffle(once);
  std::vector<Sample> list(length);
  for (std::size_t i = 0; i < length; ++i) {
    list[i] = once[i % once.size()];
    if (i >= once.size()) list[i].name = fmt::format("again{}_{}", i / once.size(), list[i].name);
  }
  return list;
}

fs::path newest_onnx(const fs::path& folder) {
  fs::path newest;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (is_onnx(file) && (newest.empty() || fs::last_write_time(file) > fs::last_write_time(newest)))
      newest = file;
  }
  return newest;
}

std::vector<double> read_losses(const fs::path& file) {
  const std::string text = fs::exists(file) ? read_text(file) : "";
  std::vector<double> losses;
  // A loss that is no number, such as "nan", still counts as a step.
  for (const std::string_view word : pieces_of(text, " \t\r\n"))
    losses.push_back(parse_number(word).value_or(losses.empty() ? 0 : losses.back()));
  return losses;
}

/// Leaves an ONNX file somewhere in `out`, or throws.
void run_trainer(const Setting& setting, const TrainJob& job, const Dataset& dataset, const fs::path& out) {
  Progress& progress = setting.run.progress;
  const fs::path data = out.parent_path() / "data", log = out.parent_path() / "output.log";
  fs::remove_all(data);
  Progress silent;
  write_dataset(dataset, Format::yolo, data, silent);
  // Anything else stays, so that the command can go on from its own checkpoints.
  fs::create_directories(out);
  for (fs::path stale; !(stale = newest_onnx(out)).empty();) fs::remove(stale);

  std::vector<std::string> words = setting.options.own.trainer;
  for (std::string& word : words) {
    word = filled_in(word, {{"data", data / "data.yaml"},
                            {"out", out},
                            {"start", job.start ? fs::absolute(*job.start) : ""},
                            {"seed", std::to_string(job.seed % INT32_MAX)}});
  }
  progress.say(fmt::format("Training {} on {} images with your command, which prints to {}", job.name,
                           dataset.train.size(), log.string()));
  std::string failure = run_program(words, log);
  if (failure.empty() && newest_onnx(out).empty()) failure = "left no .onnx file in " + out.string();
  if (!failure.empty()) {
    for (const std::string& line : last_lines(log, kLinesShown)) progress.say("  | " + line);
    throw Error("the trainer of {} {}; once that is mended, the same command goes on from here", job.name,
                failure);
  }
  fs::remove_all(data);
}

}  // namespace

Trained adopt_detector(const Run& run, const fs::path& file, const std::vector<std::string>& classes) {
  const fs::path model = detector_file(file);
  for (const std::string_view result : {kDetectorName, kOnnxDetectorName}) {
    if (std::error_code absent; fs::equivalent(model, run.workspace.folder() / result, absent))
      throw Error("{} is an input that this run could replace; name another folder as --out", model.string());
  }
  const std::vector<int> labels = labels_among(*run.models.detector(model), classes);
  std::vector<std::string> lacking;
  for (int label = 0; label < std::ssize(classes); ++label) {
    if (!std::ranges::contains(labels, label)) lacking.push_back(classes[label]);
  }
  if (!lacking.empty())
    run.progress.warn(
        fmt::format("{} has no class {}, so it misses them all", model.string(), fmt::join(lacking, ", ")));

  const ItemKey key("yours", {digests_of(model), classes});
  const fs::path copy = run.workspace.file(key, "") / (is_onnx(model) ? kOnnxDetectorName : kDetectorName);
  run.workspace.once(key, copy, [&] {
    copy_model(model, copy);
    return Json();
  });
  return {.id = key.id, .file = copy, .classes = classes};
}

std::size_t list_length(const Setting& setting, int round) {
  const std::size_t real = setting.material.dataset.train.size();
  const std::size_t synthetic = setting.plan.kept * (round + 1 - setting.options.first_round());
  return synthetic + real * real_copies(real, synthetic);
}

Trained train_by_command(const Setting& setting, const TrainJob& job, std::size_t length) {
  const OwnOptions& own = setting.options.own;
  const Dataset& real = setting.material.dataset;
  const Dataset dataset{.classes = real.classes,
                        .train = repeated(job.train, length, job.seed),
                        .val = repeated(real.val, real.val.size(), job.seed)};
  const ItemKey key("trainer",
                    {own.trainer, named_files(own.trainer), job.classes, fingerprint(dataset.train),
                     fingerprint(dataset.val), job.seed, job.start ? Json(digests_of(*job.start)) : Json()});
  const fs::path out = setting.run.workspace.file(key, "") / "out";
  team().alone([&] {
    if (setting.run.workspace.find(key) && fs::exists(out) && !newest_onnx(out).empty()) return;
    run_trainer(setting, job, dataset, out);
    flush_to_disk(out);
    setting.run.workspace.store(key, true);
  });

  // The id is of the files as they are now, so one that names the classes can be added without retraining.
  const fs::path model = newest_onnx(out);
  const std::vector<double> losses = read_losses(out / "losses.txt");
  return {ItemKey("trained", {digests_of(model), job.classes}).id,
          model,
          {static_cast<int>(losses.size()), losses},
          job.classes};
}

std::optional<std::string> own_note(const OwnOptions& own) {
  if (own.trains()) {
    return "Your command did the training. In a round every arm was given equally many images, so equal "
           "epochs "
           "were equal steps. Steps are counted from its losses.txt, and are 0 without one.";
  }
  if (!own.detector) return std::nullopt;
  return "Your detector, `yours`, showed the weaknesses and scored the images. The gain is that of "
         "blindspot's "
         "detector; --trainer measures it on yours.";
}

}  // namespace blindspot
