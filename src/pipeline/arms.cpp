#include "pipeline/arms.h"

#include "core/random.h"

namespace blindspot {
namespace {

std::set<int> labels_in(const Sample& sample) {
  std::set<int> labels;
  for (const Object& object : sample.objects) {
    if (!object.ignore) labels.insert(object.label);
  }
  return labels;
}

}  // namespace

const char* to_string(ArmKind arm) {
  constexpr std::array kNames{"real_only", "grown", "jitter", "repeat_factor", "unranked"};
  return kNames.at(static_cast<std::size_t>(arm));
}

std::vector<ArmKind> continuing_arms(Controls controls) {
  using enum ArmKind;
  if (controls == Controls::none) return {grown};
  if (controls == Controls::real_only) return {real_only, grown};
  return {real_only, grown, jitter, repeat_factor, unranked};
}

std::vector<Sample> mix(std::span<const Sample> real, std::span<const Candidate> candidates) {
  std::vector<Sample> mixed(real.begin(), real.end());
  for (const Candidate& candidate : candidates) {
    if (candidate.verdict == Verdict::kept) mixed.push_back(candidate.sample);
  }
  const long copies = std::lround(1.0 * (mixed.size() - real.size()) / real.size());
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
