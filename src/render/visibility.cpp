#include "render/visibility.h"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "render/light.h"

namespace blindspot {
namespace {

constexpr int kPatchSide = 32;
constexpr double kVisible = 0.25;       // The score from which an object counts as seen.
constexpr double kClearContrast = 10;   // In grey levels: structure this strong is plain to see.
constexpr double kMostLostShare = 0.4;  // Of the objects, or of their area.

/// The detail in a box, at the coarse scale that a detector works at, less the broad shading.
cv::Mat1f detail(const cv::Mat& pixels, cv::Rect area) {
  cv::Mat patch;
  cv::resize(pixels(area), patch, {std::min(area.width, kPatchSide), std::min(area.height, kPatchSide)}, 0, 0,
             cv::INTER_AREA);
  cv::cvtColor(patch, patch, cv::COLOR_BGR2GRAY);
  patch.convertTo(patch, CV_32F);
  cv::Mat shading;
  cv::GaussianBlur(patch, shading, {}, kPatchSide / 8.0);
  return patch - shading;
}

/// 1 if a small part of the box is far brighter than the rest, and than it was.
double lamp_score(const cv::Mat1f& before, const cv::Mat1f& after, double gain) {
  const cv::Mat1f added = after - before * std::max(0.0, gain);
  double dip = 0;
  double peak = 0;
  cv::minMaxLoc(added, &dip, &peak);
  // Noise has peaks too, but dips as deep.
  return ramp(peak, 20, 60) * ramp(peak / std::max(1.0, -dip), 1.3F, 2);
}

/// From 0 to 1. An object that had no structure to lose scores 1.
double visibility(const Generated& made, const Box& box) {
  const cv::Rect area = pixels_of(grown(box, 0.1), made.plain.size());
  if (area.empty()) return 0;
  const cv::Mat1f before = detail(made.plain, area);
  const cv::Mat1f after = detail(made.picture.pixels, area);
  const double root_count = std::sqrt(before.total());
  const double had = cv::norm(before) / root_count;
  const double has = cv::norm(after) / root_count;
  if (had < 1) return 1;
  // The contrast of the part of the new patch that follows the old one, and its share of all that is there.
  const double kept = before.dot(after) / before.total() / had;
  const double structure = ramp(kept / std::max(has, 1e-6), 0.1F, 0.6F) *
                           std::clamp(kept / std::min(had, kClearContrast), 0.0, 1.0);
  return std::max(structure, lamp_score(before, after, kept / had));
}

}  // namespace

Judgement VisibilityGate::judge(Generated& made) const {
  if (made.plain.empty()) return {};
  std::vector<Object*> lost;
  int count = 0;
  double total = 0;
  double area = 0;
  double lost_area = 0;
  for (Object& object : made.picture.objects) {
    if (object.ignore) continue;
    const double score = visibility(made, object.box);
    ++count;
    total += score;
    area += object.box.area();
    if (score >= kVisible) continue;
    lost.push_back(&object);
    lost_area += object.box.area();
  }
  if (count == 0) return {};

  Judgement judgement{.scores = {{"visibility", total / count}, {"lost", 1.0 * lost.size() / count}}};
  if (lost.size() > kMostLostShare * count || lost_area > kMostLostShare * area) {
    judgement.accepted = false;
    judgement.reason = count == 1
                           ? "its object can no longer be seen"
                           : fmt::format("{} of its {} objects can no longer be seen", lost.size(), count);
  } else {
    for (Object* object : lost) object->ignore = true;
  }
  return judgement;
}

}  // namespace blindspot
