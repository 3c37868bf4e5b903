#include "dataset/audit.h"

#include <set>

#include "core/parallel.h"

namespace blindspot {
namespace {

// Two boxes are of one object from the first IoU, of unrelated ones under the second, and agree from the
// third.
constexpr double kSameIou = 0.5, kNearIou = 0.3, kTightIou = 0.7;
constexpr double kLeastScore = 0.25;

class ImageAudit {
 public:
  ImageAudit(const Sample& sample, std::span<const Detection> detections) : sample_(sample) {
    for (const Detection& detection : detections) {
      if (detection.score < kAuditMinScore) continue;
      Finding& finding = findings_.emplace_back(detection);
      for (const Object& object : sample.objects) relate(finding, object);
    }
    std::ranges::stable_sort(findings_, std::greater(), &Finding::score);
  }

  std::vector<Suspect> suspects(const std::set<int>& known) const {
    std::vector<Suspect> suspects = missing();
    for (const Object& object : sample_.objects) {
      if (object.ignore || !known.contains(object.label)) continue;
      const Suspect likelier = std::ranges::max(swapped(object), loose(object), {}, &Suspect::score);
      if (likelier.score >= kLeastScore) suspects.push_back(likelier);
    }
    return suspects;
  }

 private:
  struct Finding : Detection {
    double overlap = 0;             ///< Its largest IoU with any label, or share in an ignore region.
    double own_overlap = 0;         ///< Its largest IoU with a label of its class,
    const Object* owner = nullptr;  ///< which is this one.
  };

  static void relate(Finding& finding, const Object& object) {
    const double overlap = object.ignore ? intersection(finding.box, object.box).area() / finding.box.area()
                                         : iou(finding.box, object.box);
    finding.overlap = std::max(finding.overlap, overlap);
    if (object.label != finding.label || overlap <= finding.own_overlap) return;
    finding.own_overlap = overlap;
    finding.owner = &object;
  }

  /// The best-scored finding of those that are `wanted`, or one that scores 0.
  Detection best(const auto& wanted) const {
    const auto found = std::ranges::find_if(findings_, wanted);
    return found == findings_.end() ? Detection{} : Detection(*found);
  }

  /// How well the detector agrees with a label, at an IoU of `least` or more.
  double support(const Object& object, double least) const {
    return best([&](const Finding& f) { return f.label == object.label && iou(f.box, object.box) >= least; })
        .score;
  }

  /// A rival's score, times how far it leads that of the label as it stands.
  static double lead(double rival, double standing) {
    return rival > standing ? rival * (rival - standing) / (rival + standing) : 0;
  }

  Suspect swapped(const Object& object) const {
    // A rider's box lies on the bicycle's, and is accounted for by a label of its own.
    const Detection rival = best([&](const Finding& f) {
      return f.label != object.label && f.own_overlap < kSameIou && iou(f.box, object.box) >= kSameIou;
    });
    return {Doubt::swapped, &sample_, &object, rival, lead(rival.score, support(object, kSameIou))};
  }

  Suspect loose(const Object& object) const {
    const Detection rival =
        best([&](const Finding& f) { return f.owner == &object && f.own_overlap >= kNearIou; });
    const double apart = (kTightIou - iou(rival.box, object.box)) / (kTightIou - kNearIou);
    return {Doubt::loose, &sample_, &object, rival, apart * lead(rival.score, support(object, kTightIou))};
  }

  std::vector<Suspect> missing() const {
    std::vector<Suspect> suspects;
    for (const Finding& finding : findings_) {
      const double score = finding.score * (1 - finding.overlap);
      const auto is_same = [&](const Suspect& s) { return iou(s.detection.box, finding.box) >= kNearIou; };
      if (finding.overlap < kNearIou && score >= kLeastScore && std::ranges::none_of(suspects, is_same))
        suspects.push_back({Doubt::missing, &sample_, nullptr, finding, score});
    }
    return suspects;
  }

  const Sample& sample_;
  std::vector<Finding> findings_;  ///< Best first.
};

}  // namespace

std::vector<Suspect> audit_labels(std::span<const Sample> samples, const Predictions& predictions) {
  std::set<int> known;
  for (const Detection& detection : std::views::join(predictions)) known.insert(detection.label);
  std::vector<std::vector<Suspect>> by_image(samples.size());
  parallel_for(samples.size(),
               [&](std::size_t i) { by_image[i] = ImageAudit(samples[i], predictions[i]).suspects(known); });
  std::vector<Suspect> suspects;
  std::ranges::copy(std::views::join(by_image), std::back_inserter(suspects));
  std::ranges::stable_sort(suspects, std::greater(), &Suspect::score);
  return suspects;
}

std::string describe(const Suspect& suspect, std::span<const std::string> classes) {
  const std::string& found = classes[suspect.detection.label];
  const Box& box = suspect.object != nullptr ? suspect.object->box : suspect.detection.box;
  const std::string place = fmt::format("at {:.0f}, {:.0f}", box.x, box.y);
  if (suspect.kind == Doubt::missing) return fmt::format("the {} {} may lack its label", found, place);
  if (suspect.kind == Doubt::loose) return fmt::format("the box of the {} {} may be loose", found, place);
  return fmt::format("the {} {} may belong to {}", classes[suspect.object->label], place, found);
}

}  // namespace blindspot
