#pragma once

#include <set>

#include "pipeline/gates/options.h"
#include "roles/detector.h"
#include "roles/gate.h"

namespace blindspot {

/// A box that scores less is not looked at.
inline constexpr double kLeastSighting = 0.3;

/// Adds to a detector's labels those that it mistakes them for.
void add_lookalikes(std::set<int>& labels, const std::vector<std::string>& detector_classes);

/// The labels of the detector's classes with these names. Refuses a name that it lacks.
std::set<int> labels_named(const std::vector<std::string>& names,
                           const std::vector<std::string>& detector_classes);

/// Whether a box is another view of the object in `known`, or a part of it.
bool is_same_object(const Box& box, const Box& known);

/// Compares a detector's boxes with an image's labels: each object must still be found and fill its box, and
/// no other may have come. The detector need not know the dataset's classes by name.
class ObjectGate {
 public:
  ObjectGate(const GateOptions& options, std::vector<std::string> detector_classes,
             std::vector<std::string> classes);

  /// Learns from real pictures what the detector calls their objects, and how well it finds them. Returns
  /// false if it misses too many to judge by.
  bool calibrate(std::span<const Picture> real, const Predictions& found);

  /// `detections` come best first. In a `hard` image an object may go unfound. Extras may be added to the
  /// picture's labels. Scores: "objects", and the least "found" score and "fill", an IoU, of any object.
  void judge(Picture& picture, std::span<const Detection> detections, bool hard, Judgement& judgement) const;

  std::string fingerprint() const;

 private:
  std::vector<Detection> that_count(const Picture& picture, std::span<const Detection> detections) const;
  void check_labels(const Picture& picture, std::span<const Detection> detections, bool hard,
                    Judgement& judgement) const;
  void settle_extra(Picture& picture, const Detection& extra, bool speck, Judgement& judgement) const;

  const GateOptions& options_;
  std::vector<std::string> detector_classes_;
  std::vector<std::string> classes_;
  std::set<int> counted_;  ///< The detector's labels that count in every image.
  double min_found_;
  double min_fill_;
};

}  // namespace blindspot
