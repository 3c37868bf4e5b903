#include "dataset/check.h"

#include <fmt/format.h>

#include <algorithm>

#include "dataset/duplicates.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

SplitCounts count(const std::vector<Sample>& samples, std::size_t class_count) {
  SplitCounts counts{.images = samples.size(), .by_class = std::vector<std::size_t>(class_count)};
  for (const Sample& sample : samples) {
    counts.backgrounds += sample.objects.empty();
    counts.boxes += sample.objects.size();
    for (const Object& object : sample.objects) {
      const double area = object.area.value_or(object.box.area());
      ++counts.by_class[object.label];
      ++counts.by_size[(area >= 32 * 32) + (area >= 96 * 96)];
    }
    for (const auto& [column, value] : sample.tags) ++counts.images_by_tag[column][value];
  }
  return counts;
}

void report_missing_classes(const fs::path& data, CheckSummary& summary) {
  for (std::size_t label = 0; label < summary.classes.size(); ++label) {
    const auto has_it = [&](const auto& split) { return split.second.by_class[label] > 0; };
    if (std::ranges::none_of(summary.splits, has_it)) continue;
    for (const auto& split : summary.splits) {
      if (has_it(split)) continue;
      summary.problems.push_back(
          {"missing_class", data, 0, fmt::format("{} has no {}", split.first, summary.classes[label])});
    }
  }
}

void report_similar_classes(const fs::path& data, CheckSummary& summary) {
  std::map<std::string, std::string_view> earlier;
  for (const std::string& name : summary.classes) {
    std::string key = folded(name);
    std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '-'; });
    if (const auto [first, is_new] = earlier.emplace(key, name); !is_new) {
      summary.problems.push_back({"similar_class", data, 0,
                                  fmt::format(R"("{}" and "{}" count as two classes)", first->second, name)});
    }
  }
}

void report_pixel_faults(const Dataset& dataset, std::vector<Problem>& problems, Progress& progress) {
  std::vector<const Sample*> samples;
  std::vector<std::string_view> splits;
  for (const std::string_view split : kSplits) {
    for (const Sample& sample : dataset.split(split)) {
      if (fs::exists(sample.image)) samples.push_back(&sample);
    }
    splits.resize(samples.size(), split);
  }
  const std::vector<Fingerprint> prints = take_fingerprints(samples, progress);
  const std::vector<std::size_t> firsts = find_duplicates(samples, prints, progress);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!prints[i].fault.empty()) problems.push_back({"broken_image", samples[i]->image, 0, prints[i].fault});
    const std::size_t first = firsts[i];
    if (first == i) continue;
    const bool exact = prints[i].digest == prints[first].digest;
    problems.push_back(
        {splits[i] != splits[first] ? "leak"
         : exact                    ? "duplicate"
                                    : "near_duplicate",
         samples[i]->image, 0,
         fmt::format("this {} image is {} {} in {}", splits[i],
                     exact ? "a duplicate of" : "a near-duplicate of", samples[first]->name, splits[first])});
  }
}

Dataset without_broken_images(Dataset dataset, std::span<const Problem> problems) {
  std::set<fs::path> broken;
  for (const Problem& problem : problems) {
    if (problem.kind == "broken_image") broken.insert(problem.file);
  }
  for (const std::string_view split : kSplits)
    std::erase_if(dataset.split(split), [&](const Sample& sample) { return broken.contains(sample.image); });
  return dataset;
}

}  // namespace

CheckSummary check_dataset(const fs::path& data, Progress& progress) {
  auto [dataset, problems, passed_over] = inspect_dataset(data, progress);
  CheckSummary summary{.classes = dataset.class_names(), .problems = std::move(problems)};
  for (const std::string_view split : kSplits) {
    if (!dataset.split(split).empty())
      summary.splits.emplace_back(split, count(dataset.split(split), dataset.classes.size()));
  }
  report_missing_classes(data, summary);
  report_similar_classes(data, summary);
  report_pixel_faults(dataset, summary.problems, progress);
  summary.sound = without_broken_images(std::move(dataset), summary.problems);
  return summary;
}

}  // namespace blindspot
