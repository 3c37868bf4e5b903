#include "pipeline/footage.h"

#include "core/error.h"
#include "core/evenly.h"
#include "core/hash.h"
#include "core/parallel.h"
#include "core/paths.h"
#include "dataset/duplicates.h"
#include "dataset/stills.h"
#include "dataset/text.h"
#include "metrics/look.h"
#include "pipeline/pseudo_labels.h"
#include "pipeline/score.h"

namespace blindspot {
namespace {

/// More than this, or than four for each training image, would not be seen once in a round.
constexpr std::size_t kUsualMost = 2000, kMostPerImage = 4;
constexpr std::size_t kOneFrameIn = 5;
/// Training lacks a look if it has this many times less of it than the footage.
constexpr double kRarer = 4;
constexpr double kLeastShare = 0.05;
constexpr std::size_t kTonesKept = 64;

std::vector<Sample> read_footage(const Run& run, const fs::path& source, std::size_t most) {
  const fs::path results = fs::canonical(run.workspace.folder());
  std::vector<Sample> samples;
  read_stills(source, {kOneFrameIn, most}, run.progress, "Reading unlabelled images", [&](auto stills) {
    for (const Still& still : stills) {
      if (is_within(fs::canonical(still.file), results)) continue;
      Sample& sample = samples.emplace_back(Sample{
          .image = still.file, .name = still.name, .width = still.pixels.cols, .height = still.pixels.rows});
      if (!still.frame) continue;
      const ItemKey key("frame", digest({still.pixels.template ptr<char>(), 3 * still.pixels.total()}));
      sample.image = run.workspace.file(key, ".jpg");
      if (!fs::exists(sample.image)) write_image(sample.image, still.pixels);
    }
  });
  return samples;
}

void keep_new_images(Footage& footage, std::vector<Sample> read, const Dataset& dataset, Progress& progress) {
  std::vector<const Sample*> all;
  for (const auto* split : std::initializer_list<const std::vector<Sample>*>{&dataset.val, &dataset.test,
                                                                             &dataset.train, &read}) {
    for (const Sample& sample : *split) all.push_back(&sample);
  }
  const std::vector<Fingerprint> prints = take_fingerprints(all, progress);
  const std::vector<std::size_t> firsts = find_duplicates(all, prints, progress);

  const std::size_t held_out = dataset.val.size() + dataset.test.size(), known = all.size() - read.size();
  std::vector<std::string> leaks, labelled;
  for (std::size_t i = known; i < all.size(); ++i) {
    Sample& sample = read[i - known];
    sample.digest = prints[i].digest;
    if (firsts[i] < known) (firsts[i] < held_out ? leaks : labelled).push_back(sample.name);
    if (firsts[i] == i) footage.samples.push_back(std::move(sample));
  }
  for (const auto& [names, where] : {std::pair{&leaks, "val or test"}, {&labelled, "train"}}) {
    if (names->empty()) continue;
    footage.notes.push_back(fmt::format("left out {} for having a duplicate in {}: {}{}",
                                        counted(names->size(), "unlabelled image"), where, names->front(),
                                        names->size() > 1 ? " and others" : ""));
  }
}

void find_lacking(Footage& footage, std::span<const Sample> train, Progress& progress) {
  const std::vector<Look> usual = usual_looks(train, progress);
  // In one list, both are cut at the same place.
  std::vector<Look> looks = measure_looks(footage.samples, progress);
  const std::size_t count = looks.size();
  looks.append_range(usual);

  std::vector<bool> explained(count);  // Dark images are noisy and blurred too.
  for (const LookGroup& group : group_by_look(looks, usual)) {
    std::vector<std::size_t> images;
    std::ranges::copy_if(group.images, std::back_inserter(images),
                         [&](std::size_t i) { return i < count && !explained[i]; });
    const double share = 1.0 * images.size() / count;
    const double in_training =
        1.0 * (group.images.end() - std::ranges::lower_bound(group.images, count)) / usual.size();
    const std::optional<Condition> condition = find_condition(group.value);
    if (!condition || footage.lacking.contains(*condition) ||
        share < std::max(kLeastShare, kRarer * in_training))
      continue;

    for (const std::size_t i : images) explained[i] = true;
    std::vector<Tones>& tones = footage.lacking[*condition];
    const std::vector<std::size_t> some = evenly(images, kTonesKept);
    tones.resize(some.size());
    parallel_for(some.size(), [&](std::size_t i) {
      tones[i] = tones_of(load_picture(footage.samples[some[i]], 320).pixels);
    });
    footage.notes.push_back(
        fmt::format("{:.0f}% of the unlabelled images are {}, and {:.0f}% of the training images",
                    100 * share, group.value, 100 * in_training));
  }
}

}  // namespace

Footage gather_footage(const Run& run, const fs::path& source, const Dataset& dataset) {
  Footage footage;
  keep_new_images(footage,
                  read_footage(run, source, std::max(kUsualMost, kMostPerImage * dataset.train.size())),
                  dataset, run.progress);
  if (footage.samples.empty())
    throw Error("--unlabelled {}: every image there is in the dataset already, or in --out", source.string());
  find_lacking(footage, dataset.train, run.progress);
  for (const std::string& note : footage.notes) run.progress.say(note);
  return footage;
}

std::vector<Sample> pseudo_label(const Run& run, const Footage& footage, const Trained& teacher,
                                 std::span<const Sample> val, std::size_t class_count) {
  const Predictions on_val = predict_split(run, teacher, val);
  // A teacher that finds nothing has no labels to give.
  if (best_threshold(match(val, on_val, class_count)).f1 == 0) return {};
  const Thresholds thresholds = fit_thresholds(val, on_val, class_count);
  std::vector<Sample> labelled = footage.samples;
  for (std::size_t i = 0; const auto& found : predict_split(run, teacher, footage.samples))
    labelled[i++].objects = pseudo_labels(found, thresholds);
  return labelled;
}

}  // namespace blindspot
