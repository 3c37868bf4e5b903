#include "metrics/fates.h"

namespace blindspot {
namespace {

std::vector<Slip> slips_in(std::size_t image, const Sample& sample, const std::vector<Detection>& detections,
                           Fate fate) {
  std::vector<Slip> slips;
  for (const auto& [predicted, truth, box] : pair_up(sample.objects, detections)) {
    if (truth == kBackground) {
      slips.push_back({image, SlipKind::false_alarm, fate, predicted, box});
    } else if (predicted != truth) {
      slips.push_back(
          {image, predicted == kBackground ? SlipKind::missed : SlipKind::wrong_class, fate, truth, box});
    }
  }
  return slips;
}

bool same_slip(const Slip& a, const Slip& b) {
  if (a.kind != b.kind || a.label != b.label) return false;
  return a.kind == SlipKind::false_alarm ? iou(a.box, b.box) >= kPairingIou : a.box == b.box;
}

void count_image(std::span<const Slip> slips, Fates& fates) {
  Fates::Counts here{};
  for (const Slip& slip : slips) ++here[static_cast<int>(slip.kind)][static_cast<int>(slip.fate)];
  for (std::size_t kind = 0; kind < here.size(); ++kind) {
    std::ranges::transform(fates.boxes[kind], here[kind], fates.boxes[kind].begin(), std::plus());
    const auto [resolved, emergent, persistent] = here[kind];
    const bool before = resolved + persistent > 0;
    const bool after = emergent + persistent > 0;
    const Fate fate = !after ? Fate::resolved : before ? Fate::persistent : Fate::emergent;
    fates.images[kind][static_cast<int>(fate)] += before || after;
  }
}

}  // namespace

Fates follow_mistakes(std::span<const Sample> samples, const Predictions& before, const Predictions& after) {
  Fates fates;
  for (std::size_t image = 0; image < samples.size(); ++image) {
    std::vector<Slip> slips = slips_in(image, samples[image], before.at(image), Fate::resolved);
    for (const Slip& later : slips_in(image, samples[image], after.at(image), Fate::emergent)) {
      const auto earlier = std::ranges::find_if(
          slips, [&](const Slip& slip) { return slip.fate == Fate::resolved && same_slip(slip, later); });
      if (earlier == slips.end()) {
        slips.push_back(later);
      } else {
        earlier->fate = Fate::persistent;
      }
    }
    count_image(slips, fates);
    std::ranges::copy(slips, std::back_inserter(fates.slips));
  }
  return fates;
}

void to_json(Json& json, const Fates& fates) {
  for (std::size_t kind = 0; kind < kSlipNames.size(); ++kind) {
    for (std::size_t fate = 0; fate < kFateNames.size(); ++fate) {
      json[kSlipNames[kind]][kFateNames[fate]] = {{"boxes", fates.boxes[kind][fate]},
                                                  {"images", fates.images[kind][fate]}};
    }
  }
}

}  // namespace blindspot
