#include "report/census.h"

#include <unordered_map>

#include "metrics/scores.h"
#include "render/prompt.h"

namespace blindspot {
namespace {

std::string tag_of(const Sample& sample, const std::string& column) {
  const auto found = sample.tags.find(column);
  return found == sample.tags.end() ? "" : found->second;
}

void count_objects(const Sample& sample, std::size_t Headcount::* split, const Dataset& dataset,
                   Census& census) {
  for (const Object& object : sample.objects)
    census.classes[dataset.classes[object.label].name].*split += !object.ignore;
}

void count_real(const Dataset& dataset, Census& census) {
  const std::array splits{std::pair(&dataset.train, &Headcount::train),
                          std::pair(&dataset.val, &Headcount::val),
                          std::pair(&dataset.test, &Headcount::test)};
  for (const auto& [samples, split] : splits) {
    for (const auto& [column, values] : group_by_tag(*samples)) census.tags[column];
  }
  for (const auto& [samples, split] : splits) {
    for (const Sample& sample : *samples) {
      count_objects(sample, split, dataset, census);
      for (auto& [column, values] : census.tags) {
        if (const std::string value = tag_of(sample, column); !value.empty()) ++(values[value].*split);
      }
    }
  }
}

void count_synthetic(const Dataset& dataset, std::span<const Candidate> candidates, Census& census) {
  std::unordered_map<std::string_view, const Sample*> sources;
  for (const Sample& sample : dataset.train) sources.emplace(sample.name, &sample);
  std::map<std::string, std::map<Condition, std::string>> naming;
  for (const auto& [column, values] : census.tags) {
    for (const std::string& value : std::views::keys(values)) {
      if (const auto condition = find_condition(value)) naming[column].emplace(*condition, value);
    }
  }

  const std::vector<std::string> classes = dataset.class_names();
  for (const Candidate& candidate : candidates) {
    if (candidate.verdict != Verdict::kept) continue;
    count_objects(candidate.sample, &Headcount::synthetic, dataset, census);
    const Scene scene = naming.empty() ? Scene() : parse_prompt(candidate.prompt, classes);
    for (auto& [column, values] : census.tags) {
      std::string value =
          sources.contains(candidate.source) ? tag_of(*sources[candidate.source], column) : "";
      // Night comes first among the conditions, and a rainy night is a night.
      for (const Condition condition : scene.conditions | std::views::keys | std::views::reverse) {
        if (naming[column].contains(condition)) value = naming[column][condition];
      }
      if (!value.empty()) ++values[value].synthetic;
    }
  }
}

}  // namespace

Census take_census(const Dataset& dataset, std::span<const Candidate> candidates) {
  Census census;
  count_real(dataset, census);
  count_synthetic(dataset, candidates, census);
  const std::vector<std::string> columns = broadest_first(census.tags);
  if (columns.size() < 2) return census;
  for (const std::string_view split : kSplits) {
    for (const Sample& sample : dataset.split(split)) {
      const std::string broad = tag_of(sample, columns[0]);
      const std::string fine = tag_of(sample, columns[1]);
      if (!broad.empty() && !fine.empty()) ++census.crossed[fine][broad];
    }
  }
  return census;
}

}  // namespace blindspot
