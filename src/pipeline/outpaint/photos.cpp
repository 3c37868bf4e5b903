#include "pipeline/outpaint/photos.h"

#include <fmt/ranges.h>

#include <numeric>

#include "core/error.h"
#include "core/random.h"
#include "dataset/duplicates.h"
#include "dataset/no_labels.h"
#include "dataset/paths.h"
#include "dataset/splits.h"
#include "dataset/text.h"
#include "pipeline/gates/objects.h"
#include "pipeline/labeller.h"

namespace blindspot {
namespace {

constexpr double kMinScore = 0.33;
constexpr double kMinOtherScore = 0.7;
constexpr double kAgreement = 0.95;

void drop_duplicates(std::vector<Sample>& photos, Progress& progress) {
  std::vector<const Sample*> pointers;
  pointers.reserve(photos.size());
  for (const Sample& photo : photos) pointers.push_back(&photo);
  const std::vector<std::size_t> firsts =
      find_duplicates(pointers, take_fingerprints(pointers, progress), progress);
  std::vector<Sample> kept;
  for (std::size_t i = 0; i < photos.size(); ++i) {
    if (firsts[i] == i) kept.push_back(std::move(photos[i]));
  }
  if (kept.size() < photos.size())
    progress.say(fmt::format("Left out {}.", counted(photos.size() - kept.size(), "duplicate photo")));
  photos = std::move(kept);
}

/// The detector's labels that stand out in a third or more of some class's photos.
std::set<int> usual_subjects(std::span<const Sample> photos, const Predictions& found) {
  std::map<int, std::size_t> totals;
  std::map<std::pair<int, int>, std::size_t> times;
  const auto weight = [](const Detection& one) { return one.score * one.score * one.box.area(); };
  for (std::size_t i = 0; i < photos.size(); ++i) {
    const int label = photos[i].objects[0].label;
    ++totals[label];
    if (!found[i].empty()) ++times[{label, std::ranges::max(found[i], {}, weight).label}];
  }
  std::set<int> subjects;
  for (const auto& [labels, count] : times) {
    if (3 * count >= totals[labels.first]) subjects.insert(labels.second);
  }
  return subjects;
}

/// A detector's boxes of the kind that the photos are of, the largest first.
Predictions sightings(const Run& run, const std::string& model, std::span<const Sample> photos,
                      const std::vector<std::string>& wanted) {
  const Labeller detector(run, {.model = model}, {}, {});
  Predictions found = detector.detect(photos);
  for (auto& boxes : found) std::erase_if(boxes, [](const Detection& one) { return one.score < kMinScore; });
  std::set<int> labels =
      wanted.empty() ? usual_subjects(photos, found) : labels_named(wanted, detector.classes());
  if (wanted.empty() && !labels.empty()) {
    add_lookalikes(labels, detector.classes());
    const auto names = labels | std::views::transform([&](int label) { return detector.classes()[label]; });
    run.progress.say(
        fmt::format("{} takes the photos for: {}. --classes names others.", model, fmt::join(names, ", ")));
  }
  for (auto& boxes : found) {
    std::erase_if(boxes, [&](const Detection& one) { return !labels.contains(one.label); });
    // A doubtful box a little larger than a sure one is a worse box of the same object.
    std::ranges::stable_sort(boxes, std::greater(),
                             [](const Detection& one) { return one.score * one.box.area(); });
  }
  return found;
}

void label(Sample& photo, std::span<const Detection> found) {
  const Box whole(0, 0, photo.width, photo.height);
  photo.objects[0].box = intersection(found[0].box, whole);
  for (const Detection& other : found) {
    const auto same = [&](const Object& known) { return is_same_object(other.box, known.box); };
    if (other.score >= kMinOtherScore && std::ranges::none_of(photo.objects, same))
      photo.objects.push_back({photo.objects[0].label, intersection(other.box, whole), true});
  }
}

/// Neighbouring frames stay on one side, and train keeps at least one run of them.
void split_class(std::span<const Sample> photos, const PhotoOptions& shares, Random random,
                 Dataset& dataset) {
  Progress silent;
  const std::vector<int> blocks = frame_blocks(photos, silent);
  std::vector<std::vector<Sample>> runs(std::ranges::max(blocks) + 1);
  for (std::size_t i = 0; i < photos.size(); ++i) runs[blocks[i]].push_back(photos[i]);
  random.shuffle(runs);
  const auto quota = [&](double share) { return static_cast<std::size_t>(share * photos.size() + 1e-9); };
  const std::size_t val = std::max<std::size_t>(shares.val > 0, quota(shares.val));
  const std::size_t held_out =
      std::max(val + (shares.test > 0 && photos.size() > 3), quota(shares.val + shares.test));
  std::size_t given = 0;
  for (const std::vector<Sample>& run : runs) {
    auto& split = given >= held_out || &run == &runs.back() ? dataset.train
                  : given < val                             ? dataset.val
                                                            : dataset.test;
    split.append_range(run);
    given += run.size();
  }
}

Dataset split(const Dataset& boxed, const OutpaintOptions& options) {
  Dataset dataset{.classes = boxed.classes};
  std::vector<std::vector<Sample>> by_class(boxed.classes.size());
  const bool split_by_user = std::ranges::any_of(
      boxed.train, [](const Sample& photo) { return split_named(parts_of(photo.name)[0]) == "val"; });
  for (Sample photo : boxed.train) {
    const std::string_view given = split_named(parts_of(photo.name)[0]);
    auto& list = given == "val" || given == "test" ? dataset.split(given)
                 : split_by_user                   ? dataset.train
                                                   : by_class[photo.objects[0].label];
    std::ranges::replace(photo.name, '/', '_');
    list.push_back(std::move(photo));
  }
  for (std::size_t label = 0; label < by_class.size(); ++label) {
    if (!by_class[label].empty())
      split_class(by_class[label], options.photos, Random(derive_seed(options.seed, "split", label)),
                  dataset);
  }
  return dataset;
}

}  // namespace

std::optional<Dataset> read_if_labelled(const fs::path& data, Progress& progress) try {
  if (is_image(data) && !fs::is_directory(data)) return std::nullopt;
  return read_dataset(data, progress);
} catch (const NoLabels&) {
  if (!fs::is_directory(data)) throw;
  return std::nullopt;
}

Dataset read_class_folders(const fs::path& folder, Progress& progress) {
  Dataset dataset;
  std::map<std::string, int> labels;
  std::size_t loose = 0;
  for (const fs::path& image : list_images(folder)) {
    const std::string name = image.lexically_relative(folder);
    const std::vector<std::string_view> parts = parts_of(name);
    const std::size_t depth = !split_named(parts[0]).empty() && parts.size() > 2 ? 1 : 0;
    if (parts.size() < 2) {
      ++loose;
      continue;
    }
    const auto [entry, is_new] = labels.emplace(parts[depth], labels.size());
    if (is_new) dataset.classes.push_back({entry->first});
    dataset.train.push_back({.image = image, .name = name, .objects = {{entry->second}}});
  }
  if (dataset.train.empty())
    throw Error("{} has neither labels nor a folder of photos for each class", folder.string());
  if (loose > 0) progress.warn(fmt::format("left out {} in no class's folder", counted(loose, "image")));
  return dataset;
}

std::vector<double> consensus_levels(std::span<const std::vector<std::optional<Box>>> boxes) {
  std::vector<double> levels;
  for (const auto& own : boxes) {
    double votes = 0;
    for (const auto& peer : boxes) {
      for (std::size_t i = 0; &peer != &own && i < own.size(); ++i)
        votes += own[i] && peer[i] && iou(*own[i], *peer[i]) >= kAgreement;
    }
    levels.push_back(votes / std::max<std::size_t>(1, (boxes.size() - 1) * own.size()));
  }
  return levels;
}

BoxedPhotos box_photos(const Run& run, Dataset photos, const OutpaintOptions& options) {
  std::vector<Sample>& samples = photos.train;
  identify(samples, run.progress);
  drop_duplicates(samples, run.progress);
  std::vector<std::string> detectors = options.photos.detectors;
  if (detectors.empty()) detectors = {options.studio.gates.detector};

  std::vector<Predictions> found;
  std::vector<std::vector<std::optional<Box>>> largest;
  for (const std::string& model : detectors) {
    found.push_back(sightings(run, model, samples, options.studio.gates.classes));
    largest.emplace_back();
    for (const auto& boxes : found.back())
      largest.back().push_back(boxes.empty() ? std::nullopt : std::optional(boxes[0].box));
  }
  const std::vector<double> levels = consensus_levels(largest);
  std::vector<std::size_t> ranking(detectors.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  std::ranges::stable_sort(ranking, std::greater(), [&](std::size_t i) { return levels[i]; });

  std::vector<std::string> missed;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const auto best =
        std::ranges::find_if(ranking, [&](std::size_t one) { return largest[one][i].has_value(); });
    if (best != ranking.end()) label(samples[i], found[*best][i]);
    if (samples[i].objects[0].box.empty()) missed.push_back(samples[i].name);
  }
  if (missed.size() == samples.size())
    throw Error("{} found no object in the photos; name a detector that knows them with --seed-detectors",
                fmt::join(detectors, ", "));
  if (!missed.empty())
    run.progress.warn(fmt::format("left out {} in which no object was found, such as {}",
                                  counted(missed.size(), "photo"), missed[0]));
  std::erase_if(samples, [](const Sample& photo) { return photo.objects[0].box.empty(); });

  BoxedPhotos boxed{split(photos, options)};
  for (std::size_t i = 0; detectors.size() > 1 && i < detectors.size(); ++i)
    boxed.consensus[detectors[i]] = levels[i];
  return boxed;
}

}  // namespace blindspot
