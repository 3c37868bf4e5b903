#include "report/examples.h"

#include "core/random.h"
#include "report/cards.h"

namespace blindspot {
namespace {

constexpr std::size_t kGroupsShown = 3, kImagesOfGroup = 3;
constexpr std::size_t kSlipsShown = 54;

const std::vector<std::pair<std::string, std::string>> kLegend{
    {"found", "found"}, {"missed", "missed"}, {"false_alarm", "false alarm"}, {"wrong_class", "wrong class"}};

Figure judged(std::string caption, const Sample& sample, const std::vector<Detection>& detections,
              std::span<const std::string> classes) {
  Figure figure{std::move(caption), sample};
  for (const auto& [predicted, truth, box] : pair_up(sample.objects, detections)) {
    if (predicted == truth) {
      figure.outlines.push_back({box, classes[truth], "found"});
    } else if (predicted == kBackground) {
      figure.outlines.push_back({box, classes[truth] + ", missed", "missed"});
    } else if (truth == kBackground) {
      figure.outlines.push_back({box, "no " + classes[predicted] + " here", "false_alarm"});
    } else {
      figure.outlines.push_back({box, classes[truth] + ", taken for " + classes[predicted], "wrong_class"});
    }
  }
  return figure;
}

/// A square with room around the box, as far as the image allows.
Box surroundings(const Box& box, const Sample& sample) {
  const double side = std::max({2 * box.width, 2 * box.height, std::max(sample.width, sample.height) / 6.0});
  const double width = std::min<double>(side, sample.width);
  const double height = std::min<double>(side, sample.height);
  return {std::round(std::clamp(box.centre_x() - width / 2, 0.0, sample.width - width)),
          std::round(std::clamp(box.centre_y() - height / 2, 0.0, sample.height - height)), std::floor(width),
          std::floor(height)};
}

/// Takes turns among the classes, and within a turn among the kinds and fates.
std::vector<const Slip*> slips_to_show(std::span<const Slip> slips) {
  std::map<std::tuple<int, SlipKind, Fate>, std::vector<const Slip*>> groups;
  for (const Slip& slip : slips) groups[{slip.label, slip.kind, slip.fate}].push_back(&slip);
  std::multimap<std::size_t, const Slip*> by_turn;
  for (auto& [key, members] : groups) {
    Random(0).shuffle(members);
    for (std::size_t i = 0; i < std::min(members.size(), kSlipsShown); ++i) by_turn.emplace(i, members[i]);
  }
  auto shown = by_turn | std::views::values | std::ranges::to<std::vector>();
  shown.resize(std::min(shown.size(), kSlipsShown));
  return shown;
}

}  // namespace

Block weak_examples(std::span<const Weakness> weaknesses, std::span<const Sample> samples,
                    const Predictions& predictions, std::span<const std::string> classes) {
  if (predictions.empty()) return {};
  const auto is_group = [](const Weakness& weakness) {
    return weakness.significant && is_of_images(weakness.kind);
  };
  Shelf shelf{
      .title = "What the detector saw there",
      .note = "Images from across each weak group, not its worst. Detections count from a score of 0.25.",
      .layout = "wide",
      .legend = kLegend};
  for (const Weakness& weakness :
       weaknesses | std::views::filter(is_group) | std::views::take(kGroupsShown)) {
    Card card{.text = weakness.words};
    for (std::size_t i = 0; i < kImagesOfGroup; ++i) {
      const std::size_t image = weakness.images[(2 * i + 1) * weakness.images.size() / (2 * kImagesOfGroup)];
      card.figures.push_back(judged("", samples[image], predictions[image], classes));
    }
    shelf.cards.push_back(std::move(card));
  }
  return shelf_block(shelf);
}

Block fate_examples(const Fates& fates, const std::string& control, const Exhibits& exhibits) {
  const std::vector<std::string> classes = exhibits.dataset.class_names();
  Shelf shelf{
      .title = "Close-ups",
      .note = "Drawn by lot within each class, kind and fate, so rare ones show as often as common ones.",
      .layout = "narrow",
      .legend = kLegend,
      .picture_side = 200};
  for (const Slip* slip : slips_to_show(fates.slips)) {
    const Sample& sample = exhibits.dataset.test[slip->image];
    const std::string kind = kSlipWords[static_cast<int>(slip->kind)];
    const std::string fate = kFateNames[static_cast<int>(slip->fate)];
    Card card{.figures = {judged(control, sample, exhibits.control[slip->image], classes),
                          judged("grown", sample, exhibits.grown[slip->image], classes)},
              .badge = fate,
              .tone = std::array{"helped", "hurt", "unclear"}[static_cast<int>(slip->fate)],
              .text = fmt::format("{}: {}", kind, classes[slip->label]),
              .origin = sample.name,
              .facets = {{"Fate", {fate}}, {"Kind", {kind}}, {"Class", {classes[slip->label]}}}};
    for (Figure& figure : card.figures) {
      figure.crop = surroundings(slip->box, sample);
      std::erase_if(figure.outlines,
                    [&](const Outline& near) { return iou(near.box, slip->box) < kPairingIou; });
    }
    shelf.cards.push_back(std::move(card));
  }
  return shelf_block(shelf);
}

}  // namespace blindspot
