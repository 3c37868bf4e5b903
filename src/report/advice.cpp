#include "report/advice.h"

#include "dataset/text.h"
#include "metrics/slices.h"
#include "report/text.h"

namespace blindspot {
namespace {

constexpr std::size_t kMostAdvice = 5;
/// A gap that may be chance is still worth a word if its own interval leaves out zero.
constexpr double kLikely = 0.025;

struct Part {
  std::size_t count = 0;
  std::size_t total = 0;

  double share() const { return 1.0 * count / std::max<std::size_t>(total, 1); }
};

Part images_with(const Trait& tag, std::span<const Sample> samples) {
  const std::size_t count = std::ranges::count_if(samples, [&](const Sample& sample) {
    return sample.tags.contains(tag.column) && sample.tags.at(tag.column) == tag.value;
  });
  return {count, samples.size()};
}

/// Nothing if the trait is one of images.
std::optional<Part> objects_with(const Trait& trait, const Dataset& dataset) {
  const std::vector<BoxSlice> slices = slice_boxes(dataset.train);
  const auto slice = std::ranges::find(slices, trait, &BoxSlice::trait);
  if (slice == slices.end() && trait.kind != WeaknessKind::category) return std::nullopt;
  Part part{.total = count_split(dataset.train).objects};
  for (std::size_t image = 0; image < dataset.train.size(); ++image) {
    for (const Object& object : dataset.train[image].objects) {
      if (object.ignore) continue;
      part.count += slice == slices.end()
                        ? dataset.classes[object.label].name == trait.value
                        : slice->scope(image, object.box, object.area.value_or(object.box.area()));
    }
  }
  return part;
}

std::string in_training(const Weakness& weakness, const Dataset& dataset) {
  const Trait& trait = weakness.traits.front();
  if (const std::optional<Part> objects = objects_with(trait, dataset)) {
    const bool few_pixels = trait == Trait{WeaknessKind::size, "small"};
    return fmt::format("Training has {} of them among {}.{}", objects->count,
                       counted(objects->total, "object"),
                       few_pixels ? " A larger --size may do more for them than new images." : "");
  }
  if (trait.kind != WeaknessKind::tag)
    return fmt::format("One is “{}”.", dataset.val[weakness.images[weakness.images.size() / 2]].name);

  const Part known = images_with(trait, dataset.train);
  const double wanted = images_with(trait, dataset.val).share();
  const double lacking = std::ceil((wanted - known.share()) * known.total / (1 - wanted));
  return fmt::format(
      "Training has {} tagged so among {}{}.", known.count ? std::to_string(known.count) : "none",
      counted(known.total, "image"),
      lacking > 0 ? fmt::format("; {:.0f} more would make them as common as in validation", lacking) : "");
}

}  // namespace

std::vector<std::string> what_to_collect(std::span<const Weakness> weaknesses, const Dataset& dataset) {
  std::vector<std::string> sentences;
  for (const Weakness& weakness : weaknesses) {
    if (sentences.size() == kMostAdvice) break;
    if (!weakness.significant && weakness.p_value > kLikely) continue;
    std::string words = weakness.words;
    words[0] = std::toupper(words[0]);
    sentences.push_back(fmt::format("{}: {} AP against {} for the rest{}. {}", words,
                                    points(weakness.ap_inside), points(weakness.ap_rest),
                                    weakness.significant ? "" : ", though that could be chance",
                                    in_training(weakness, dataset)));
  }
  return sentences;
}

}  // namespace blindspot
