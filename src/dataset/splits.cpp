#include "dataset/splits.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/error.h"
#include "dataset/duplicates.h"
#include "dataset/hold_out.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

constexpr std::size_t kShortestRun = 10;

std::string_view name_of(Side side) {
  return kSplits[static_cast<int>(side) - 1];
}

std::vector<Fingerprint> fingerprints_or_fail(std::span<const Sample* const> samples, Progress& progress) {
  std::vector<Fingerprint> prints = take_fingerprints(samples, progress);
  for (const Fingerprint& print : prints) {
    if (!print.fault.empty()) throw Error("{}", print.fault);
  }
  return prints;
}

/// All of a dataset's samples, and where each is to go.
struct Plan {
  std::vector<const Sample*> samples;
  std::vector<Side> sides;
  std::vector<Fingerprint> prints;
  std::vector<std::size_t> duplicates;
  std::vector<std::string> notes;

  std::size_t count(Side side) const { return std::ranges::count(sides, side); }

  Sample prepared(std::size_t i) const {
    Sample sample = *samples[i];
    sample.digest = prints[i].digest;
    return sample;
  }

  /// The samples on `side` that duplicate one on `other`.
  std::vector<std::size_t> shared(Side side, Side other) const {
    std::set<std::size_t> theirs;
    for (std::size_t i = 0; i < sides.size(); ++i) {
      if (sides[i] == other) theirs.insert(duplicates[i]);
    }
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < sides.size(); ++i) {
      if (sides[i] == side && theirs.contains(duplicates[i])) found.push_back(i);
    }
    return found;
  }
};

void drop_leaks(Plan& plan, Side from, Side kept) {
  // `val: train/images` is a common way to say that there is no val. Train must survive it.
  if (from == Side::train && 2 * plan.shared(from, kept).size() > plan.count(from)) std::swap(from, kept);
  const std::vector<std::size_t> leaks = plan.shared(from, kept);
  if (leaks.empty()) return;
  for (const std::size_t i : leaks) plan.sides[i] = Side::none;
  plan.notes.push_back(fmt::format("left {} out of {} for having a duplicate in {}: {}{}",
                                   counted(leaks.size(), "image"), name_of(from), name_of(kept),
                                   plan.samples[leaks[0]]->name, leaks.size() > 1 ? " and others" : ""));
}

/// The sides that all samples would have, were the `wanted` ones taken out of train.
std::vector<Side> split_train(const Plan& plan, std::span<const Side> wanted, std::uint64_t seed) {
  std::vector<std::size_t> places;
  std::vector<const Sample*> samples;
  std::vector<Fingerprint> prints;
  std::vector<std::size_t> duplicates;
  std::map<std::size_t, std::size_t> firsts;
  for (std::size_t i = 0; i < plan.sides.size(); ++i) {
    if (plan.sides[i] != Side::train) continue;
    duplicates.push_back(firsts.emplace(plan.duplicates[i], places.size()).first->second);
    places.push_back(i);
    samples.push_back(plan.samples[i]);
    prints.push_back(plan.prints[i]);
  }
  Random random(seed);
  const std::vector<Side> sides = hold_out(samples, find_clips(samples, prints), duplicates, wanted, random);
  std::vector<Side> all = plan.sides;
  for (std::size_t i = 0; i < places.size(); ++i) all[places[i]] = sides[i];
  return all;
}

void make_splits(Plan& plan, std::span<const Side> wanted, std::uint64_t seed) {
  const std::size_t train = plan.count(Side::train), left_out = plan.count(Side::none);
  plan.sides = split_train(plan, wanted, derive_seed(seed, "splits"));
  for (const Side side : wanted) {
    if (plan.count(side) == 0) {
      throw Error("there is no {} split, and train's {} are too few or too alike to spare one", name_of(side),
                  counted(train, "image"));
    }
    plan.notes.push_back(fmt::format(
        "made a {} split of {} from train, keeping neighbouring frames and duplicates on one side",
        name_of(side), counted(plan.count(side), "image")));
  }
  if (const std::size_t gaps = plan.count(Side::none) - left_out) {
    plan.notes.push_back(
        fmt::format("left out {} where clips were cut between splits", counted(gaps, "frame")));
  }
}

std::vector<int> blocks_of(std::span<const Sample* const> samples, std::span<const Fingerprint> prints) {
  std::vector<int> blocks(samples.size());
  int block = 0;
  for (const Clip& clip : find_clips(samples, prints)) {
    // Both the number of runs and their length should grow with a clip, for a block bootstrap to converge.
    const double length = std::max<double>(kShortestRun, std::sqrt(clip.size()));
    for (const Clip& run : runs_of(clip, clip.size() / length)) {
      for (const std::size_t i : run | std::views::join) blocks[i] = block;
      ++block;
    }
  }
  return blocks;
}

std::vector<Sample> samples_on(const Plan& plan, Side side) {
  std::vector<Sample> samples;
  std::vector<const Sample*> held_out;
  std::vector<Fingerprint> prints;
  for (std::size_t i = 0; i < plan.samples.size(); ++i) {
    if (plan.sides[i] != side) continue;
    samples.push_back(plan.prepared(i));
    if (side == Side::train) continue;
    held_out.push_back(plan.samples[i]);
    prints.push_back(plan.prints[i]);
  }
  for (std::size_t i = 0; const int block : blocks_of(held_out, prints)) samples[i++].block = block;
  return samples;
}

bool has_labels(std::span<const Sample> samples) {
  return std::ranges::any_of(
      samples, [](const Sample& sample) { return !std::ranges::all_of(sample.objects, &Object::ignore); });
}

TrainParts spare_train_r(Plan& plan, const std::vector<Sample>& train, std::uint64_t seed) {
  const std::vector<Side> sides = split_train(plan, std::array{Side::val}, derive_seed(seed, "train-R"));
  TrainParts parts;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (plan.sides[i] == Side::train && sides[i] != Side::none)
      (sides[i] == Side::train ? parts.d : parts.r).push_back(plan.prepared(i));
  }
  if (has_labels(parts.d) && has_labels(parts.r)) return parts;
  plan.notes.emplace_back(
      "the training images are too few or too alike to spare train-R, so the rephraser practises on images "
      "that the detector knows");
  return {train, train};
}

/// The last `count` samples of the plan, less those that duplicate an earlier one.
std::vector<Sample> given_train_r(Plan& plan, std::size_t count) {
  const std::size_t first = plan.samples.size() - count;
  std::vector<Sample> fresh;
  for (std::size_t i = first; i < plan.samples.size(); ++i) {
    if (plan.duplicates[i] >= first) fresh.push_back(plan.prepared(i));
  }
  if (!has_labels(fresh)) throw Error("every labelled image of train-R has a duplicate in the dataset");
  if (fresh.size() < count) {
    plan.notes.push_back(fmt::format("left {} out of train-R for having a duplicate in the dataset",
                                     counted(count - fresh.size(), "image")));
  }
  return fresh;
}

void require_training_labels(const Dataset& dataset) {
  if (!has_labels(dataset.train)) throw Error("the train split has no labelled image");
}

}  // namespace

std::vector<std::string> prepare_for_training(Dataset& dataset, const SplitOptions& options,
                                              Progress& progress, TrainParts* parts) {
  require_training_labels(dataset);
  Plan plan;
  for (const Side side : {Side::train, Side::val, Side::test}) {
    const std::vector<Sample>& samples = dataset.split(name_of(side));
    // Many datasets publish their test images without the labels. Such a split can judge nothing.
    if (!samples.empty() && !has_labels(samples)) {
      plan.notes.push_back(fmt::format("left out the {} split, which has no labels", name_of(side)));
      continue;
    }
    for (const Sample& sample : samples) plan.samples.push_back(&sample);
    plan.sides.resize(plan.samples.size(), side);
  }
  if (parts != nullptr) {
    for (const Sample& sample : parts->r) plan.samples.push_back(&sample);
    plan.sides.resize(plan.samples.size(), Side::none);
  }
  plan.prints = fingerprints_or_fail(plan.samples, progress);
  plan.duplicates = find_duplicates(plan.samples, plan.prints, progress);
  drop_leaks(plan, Side::train, Side::test);
  drop_leaks(plan, Side::train, Side::val);
  drop_leaks(plan, Side::val, Side::test);

  std::vector<Side> wanted;
  if (plan.count(Side::val) == 0) wanted.push_back(Side::val);
  if (plan.count(Side::test) == 0 && options.make_test) wanted.push_back(Side::test);
  if (!wanted.empty()) make_splits(plan, wanted, options.seed);

  Dataset prepared{.format = dataset.format, .classes = dataset.classes};
  for (const Side side : {Side::train, Side::val, Side::test})
    prepared.split(name_of(side)) = samples_on(plan, side);
  require_training_labels(prepared);
  if (parts != nullptr) {
    *parts = parts->r.empty() ? spare_train_r(plan, prepared.train, options.seed)
                              : TrainParts{prepared.train, given_train_r(plan, parts->r.size())};
  }
  dataset = std::move(prepared);
  for (const std::string& note : plan.notes) progress.say(note);
  return plan.notes;
}

std::vector<int> frame_blocks(std::span<const Sample> samples, Progress& progress) {
  if (!std::ranges::all_of(samples, [](const Sample& sample) { return sample.block.has_value(); })) {
    std::vector<const Sample*> pointers;
    for (const Sample& sample : samples) pointers.push_back(&sample);
    return blocks_of(pointers, fingerprints_or_fail(pointers, progress));
  }
  // These may be only some of a split's samples.
  std::map<int, int> numbers;
  for (const Sample& sample : samples) numbers[*sample.block] = 0;
  for (int next = 0; auto& [block, number] : numbers) number = next++;
  std::vector<int> blocks;
  for (const Sample& sample : samples) blocks.push_back(numbers[*sample.block]);
  return blocks;
}

}  // namespace blindspot
