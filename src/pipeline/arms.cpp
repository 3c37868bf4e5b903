#include "pipeline/arms.h"

#include "core/random.h"
#include "pipeline/select.h"

namespace blindspot {
namespace {

std::set<int> labels_in(const Sample& sample) {
  std::set<int> labels;
  for (const Object& object : sample.objects) {
    if (!object.ignore) labels.insert(object.label);
  }
  return labels;
}

std::vector<Sample> as_selected(const Supplies& supplies) {
  return mix(supplies.real, supplies.candidates);
}

std::vector<Sample> kept_by_lot(const Supplies& supplies) {
  std::vector<Candidate> candidates(supplies.candidates.begin(), supplies.candidates.end());
  for (auto first = candidates.begin(); first != candidates.end();) {
    const auto last = std::ranges::upper_bound(candidates, first->round, {}, &Candidate::round);
    select({first, last}, supplies.setting.plan.kept, Selection::random);
    first = last;
  }
  return mix(supplies.real, candidates);
}

/// Footage makes up about a third, unless that takes more than four copies of it.
std::vector<Sample> with_footage(const Supplies& supplies) {
  const Setting& setting = supplies.setting;
  std::vector<Sample> samples = as_selected(supplies);
  const Footage& footage = setting.material.footage;
  const std::vector<Sample> labelled = pseudo_label(setting.run, footage, supplies.grown,
                                                    setting.material.dataset.val, setting.classes.size());
  for (long copies = std::clamp(std::lround(0.5 * samples.size() / footage.samples.size()), 1L, 4L);
       copies > 0; --copies)
    samples.append_range(labelled);
  return samples;
}

std::vector<Sample> rare_classes_repeated(const Supplies& supplies) {
  return repeat_rare_classes(supplies.real, supplies.setting.classes.size(), supplies.setting.options.seed);
}

}  // namespace

std::vector<Course> courses(const GrowOptions& options) {
  std::vector<Course> arms;
  if (options.controls != Controls::none) arms.push_back({kRealOnly, std::nullopt, as_selected});
  for (const Strategy rival : options.rivals) arms.push_back({to_string(rival), rival, as_selected});
  arms.push_back({kGrown, options.strategy, as_selected});
  if (options.unlabelled) arms.push_back({"unlabelled", options.strategy, with_footage});
  if (options.controls == Controls::all) {
    arms.push_back({"jitter", std::nullopt, as_selected, [](Recipe& recipe) { recipe.heavy_jitter = 0.5; }});
    arms.push_back({"repeat_factor", std::nullopt, rare_classes_repeated});
    arms.push_back({"unranked", options.strategy, kept_by_lot});
  }
  // The user's command knows nothing of our recipe.
  if (options.own.trains())
    std::erase_if(arms, [](const Course& course) { return course.adjust != nullptr; });
  return arms;
}

long real_copies(std::size_t real, std::size_t synthetic) {
  return std::max(1L, std::lround(1.0 * synthetic / real));
}

std::vector<Sample> mix(std::span<const Sample> real, std::span<const Candidate> candidates) {
  std::vector<Sample> mixed(real.begin(), real.end());
  for (const Candidate& candidate : candidates) {
    if (candidate.verdict == Verdict::kept) mixed.push_back(candidate.sample);
  }
  const long copies = real_copies(real.size(), mixed.size() - real.size());
  for (long copy = 2; copy <= copies; ++copy) {
    for (Sample sample : real) {
      sample.name = fmt::format("copy{}_{}", copy, sample.name);
      sample.id.reset();
      mixed.push_back(std::move(sample));
    }
  }
  return mixed;
}

std::vector<Sample> repeat_rare_classes(std::span<const Sample> real, std::size_t class_count,
                                        std::uint64_t seed) {
  std::vector<double> images_with(class_count);
  for (const Sample& sample : real) {
    for (const int label : labels_in(sample)) ++images_with[label];
  }
  const double commonest = std::ranges::max(images_with);

  Random random(seed);
  std::vector<Sample> repeated;
  for (const Sample& sample : real) {
    double factor = 1;
    for (const int label : labels_in(sample))
      factor = std::max(factor, std::sqrt(commonest / images_with[label]));
    repeated.insert(repeated.end(), std::floor(factor + random.uniform()), sample);
  }
  return repeated;
}

}  // namespace blindspot
