#include "pipeline/gates/objects.h"

#include <fmt/ranges.h>

#include "core/error.h"
#include "dataset/text.h"
#include "render/words.h"

namespace blindspot {
namespace {

constexpr double kUsualMinFound = 0.85;
constexpr double kUsualMinFill = 0.75;
/// A box that overlaps a label less than this is of something else.
constexpr double kOnLabel = 0.4;
constexpr double kMinExtraScore = 0.7;
/// An extra object under both of these shares, of the image's side and of its smallest object's, is far off.
/// Real photos have such specks too, so it only becomes an ignore region.
constexpr double kSpeckOfImage = 0.08, kSpeckOfObject = 1.0 / 3;
constexpr std::array<std::string_view, 3> kLookalikes{"car", "bus", "truck"};

/// The surest box on a label.
const Detection* sighting(const Box& label, std::span<const Detection> detections) {
  const auto found =
      std::ranges::find_if(detections, [&](const auto& one) { return iou(one.box, label) >= kOnLabel; });
  return found == detections.end() ? nullptr : &*found;
}

/// A "school_bus" is a "bus".
bool is_kind_of(const std::string& name, const std::string& noun) {
  const Words words = split_words(name), ending = split_words(noun);
  return !ending.empty() && words.size() >= ending.size() &&
         std::equal(ending.rbegin(), ending.rend(), words.rbegin(), same_noun);
}

void reject(Judgement& judgement, std::string reason) {
  if (std::exchange(judgement.accepted, false)) judgement.reason = std::move(reason);
}

}  // namespace

void add_lookalikes(std::set<int>& labels, const std::vector<std::string>& detector_classes) {
  const auto alike = [&](int label) { return std::ranges::contains(kLookalikes, detector_classes[label]); };
  if (std::ranges::none_of(labels, alike)) return;
  for (int label = 0; label < std::ssize(detector_classes); ++label) {
    if (alike(label)) labels.insert(label);
  }
}

std::set<int> labels_named(const std::vector<std::string>& names,
                           const std::vector<std::string>& detector_classes) {
  std::set<int> labels;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(detector_classes, folded(trimmed(name)), folded);
    if (found == detector_classes.end())
      throw Error("--classes: the detector has no class {}, but {}", name, fmt::join(detector_classes, ", "));
    labels.insert(found - detector_classes.begin());
  }
  return labels;
}

bool is_same_object(const Box& box, const Box& known) {
  return iou(box, known) > 0.5 || intersection(box, known).area() > 0.85 * box.area();
}

ObjectGate::ObjectGate(const GateOptions& options, std::vector<std::string> detector_classes,
                       std::vector<std::string> classes)
    : options_(options),
      detector_classes_(std::move(detector_classes)),
      classes_(std::move(classes)),
      counted_(labels_named(options.classes, detector_classes_)),
      min_found_(kUsualMinFound),
      min_fill_(kUsualMinFill) {
  for (int label = 0; options.classes.empty() && label < std::ssize(detector_classes_); ++label) {
    if (std::ranges::any_of(classes_,
                            [&](const auto& name) { return is_kind_of(name, detector_classes_[label]); }))
      counted_.insert(label);
  }
}

bool ObjectGate::calibrate(std::span<const Picture> real, const Predictions& found) {
  std::vector<double> scores, fills;
  std::map<int, std::size_t> called;
  std::size_t objects = 0;
  for (std::size_t i = 0; i < real.size(); ++i) {
    for (const Object& object : real[i].objects) {
      if (object.ignore) continue;
      ++objects;
      const Detection* seen = sighting(object.box, found[i]);
      if (seen == nullptr) continue;
      scores.push_back(seen->score);
      fills.push_back(iou(seen->box, object.box));
      ++called[seen->label];
    }
  }
  if (scores.empty()) return objects == 0;
  for (const auto& [label, times] : called) {
    if (options_.classes.empty() && 10 * times >= scores.size()) counted_.insert(label);
  }
  std::ranges::sort(scores);
  std::ranges::sort(fills);
  min_found_ = std::min(min_found_, scores[scores.size() / 10]);
  min_fill_ = std::min(min_fill_, fills[fills.size() / 10]);
  return 2 * scores.size() >= objects;
}

std::string ObjectGate::fingerprint() const {
  return fmt::format("{} {} {} {} {} {}", options_.detector, counted_, min_found_, min_fill_,
                     options_.expect.value_or(-1), static_cast<int>(options_.extras));
}

std::vector<Detection> ObjectGate::that_count(const Picture& picture,
                                              std::span<const Detection> detections) const {
  std::set<int> labels = counted_;
  if (options_.classes.empty()) {
    for (const Object& object : picture.objects) {
      if (const Detection* seen = sighting(object.box, detections); seen != nullptr && !object.ignore)
        labels.insert(seen->label);
    }
    const auto weight = [](const Detection& one) { return one.score * one.box.area(); };
    if (labels.empty() && !detections.empty()) labels.insert(std::ranges::max(detections, {}, weight).label);
    add_lookalikes(labels, detector_classes_);
  }
  std::vector<Detection> kept(detections.begin(), detections.end());
  std::erase_if(kept, [&](const Detection& one) { return !labels.contains(one.label); });
  return kept;
}

void ObjectGate::check_labels(const Picture& picture, std::span<const Detection> detections, bool hard,
                              Judgement& judgement) const {
  for (const Object& object : picture.objects) {
    if (object.ignore) continue;
    const Detection* seen = sighting(object.box, detections);
    const double found = seen != nullptr ? seen->score : 0,
                 fill = seen != nullptr ? iou(seen->box, object.box) : 0;
    for (const auto& [name, value] : {std::pair("found", found), std::pair("fill", fill)})
      judgement.scores[name] = std::min(value, judgement.scores.try_emplace(name, 1).first->second);
    if (hard) continue;
    if (found < min_found_) {
      reject(judgement, fmt::format("an object is no longer found: {} scores {:.2f}, under {:.2f}",
                                    classes_.at(object.label), found, min_found_));
    } else if (fill < min_fill_) {
      reject(judgement, fmt::format("an object does not fill its box: {} has an IoU of {:.2f}, under {:.2f}",
                                    classes_.at(object.label), fill, min_fill_));
    }
  }
}

void ObjectGate::settle_extra(Picture& picture, const Detection& extra, bool speck,
                              Judgement& judgement) const {
  const std::string& name = detector_classes_[extra.label];
  const int label = std::ranges::find(classes_, folded(name), folded) - classes_.begin();
  const bool known = label < std::ssize(classes_);
  if (options_.extras == Extras::reject && !speck) {
    reject(judgement, fmt::format("it shows an extra object: {} at {:.0f}, {:.0f}", name,
                                  extra.box.centre_x(), extra.box.centre_y()));
  } else if (!classes_.empty()) {
    picture.objects.push_back(
        {known ? label : 0, extra.box, options_.extras != Extras::label || !known || speck});
  }
}

void ObjectGate::judge(Picture& picture, std::span<const Detection> all, bool hard,
                       Judgement& judgement) const {
  const std::vector<Detection> detections = that_count(picture, all);
  check_labels(picture, detections, hard, judgement);

  std::vector<Box> known;
  int count = 0;
  double least_area = 0;
  const auto count_in = [&](const Box& box) {
    least_area = count++ == 0 ? box.area() : std::min(least_area, box.area());
  };
  for (const Object& object : picture.objects) {
    known.push_back(object.box);
    if (!object.ignore) count_in(object.box);
  }
  // Where there are too few labels, the largest boxes are the objects that are expected.
  std::vector<Detection> sure = detections;
  std::erase_if(sure, [](const Detection& one) { return one.score < kMinExtraScore; });
  std::ranges::stable_sort(sure, std::greater(), [](const Detection& one) { return one.box.area(); });
  for (const Detection& one : sure) {
    if (std::ranges::any_of(known, [&](const Box& box) { return is_same_object(one.box, box); })) continue;
    known.push_back(one.box);
    const bool extra = count >= options_.expect.value_or(0);
    const bool speck = extra && one.box.area() < std::min(std::pow(kSpeckOfImage, 2) * picture.pixels.total(),
                                                          std::pow(kSpeckOfObject, 2) * least_area);
    if (!speck) count_in(one.box);
    if (extra) settle_extra(picture, one, speck, judgement);
  }
  judgement.scores["objects"] = count;
  const int labelled = picture.objects.size() - std::ranges::count(picture.objects, true, &Object::ignore);
  const bool too_many = options_.extras == Extras::reject && labelled > options_.expect.value_or(labelled);
  if (too_many || (count < options_.expect.value_or(0) && !hard))
    reject(judgement, fmt::format("it has the wrong number of objects: {}, not {}", count, *options_.expect));
}

}  // namespace blindspot
