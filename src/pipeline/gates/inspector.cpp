#include "pipeline/gates/inspector.h"

#include "core/error.h"
#include "core/evenly.h"
#include "core/hash.h"
#include "core/json.h"
#include "core/parallel.h"
#include "render/light.h"

namespace blindspot {
namespace {

/// Raise it with any change to a verdict.
constexpr int kGatesVersion = 1;
constexpr int kLeastObjectSide = 64;
constexpr std::size_t kMostReal = 48;
constexpr std::size_t kMostRealToDetect = 16;
/// A mean level under this is night, or as good as.
constexpr double kDark = 60;

bool is_cheap(const std::string& gate) {
  return gate == "blank" || gate == "tiled" || gate == "brisque" || gate == "damage";
}

bool is_hard(const Exhibit& exhibit) {
  return exhibit.hard || cv::sum(cv::mean(exhibit.picture.pixels))[0] / 3 < kDark;
}

/// A gate is also asked for by its limit, its weights, or a number of objects to expect.
bool is_asked_for(const std::string& gate, const GateOptions& options) {
  return std::ranges::contains(options.gates, gate) || (gate == "objects" && options.expect) ||
         (gate == "brisque" && (options.max_brisque || options.brisque)) ||
         (gate == "distance" && options.max_distance) ||
         (gate == "clip-iqa" && (options.min_clip_iqa || !options.clip_iqa.empty())) ||
         (gate == "qualiclip" && (options.min_qualiclip || !options.qualiclip.empty()));
}

/// What a gate measures: the whole picture, or for "damage" its largest object. Nothing, if that is small.
cv::Mat subject_of(const std::string& gate, const Picture& picture) {
  if (gate != "damage") return picture.pixels;
  cv::Rect largest;
  for (const Object& object : picture.objects) {
    const cv::Rect area = pixels_of(object.box, picture.pixels.size());
    if (!object.ignore && area.area() > largest.area()) largest = area;
  }
  return std::min(largest.width, largest.height) < kLeastObjectSide ? cv::Mat() : picture.pixels(largest);
}

void hold_to(const std::string& gate, const Measure& measure, std::span<Exhibit* const> exhibits) {
  std::vector<cv::Mat> images;
  for (const Exhibit* exhibit : exhibits) images.push_back(subject_of(gate, exhibit->picture));
  const std::vector<double> values = measure.of(images);
  for (std::size_t i = 0; i < exhibits.size(); ++i) {
    Judgement& judgement = exhibits[i]->judgement;
    judgement.scores[measure.name] = values[i];
    if (!judgement.accepted || measure.passes(values[i]) ||
        (measure.spares_hard_cases && is_hard(*exhibits[i])))
      continue;
    judgement.accepted = false;
    judgement.reason = fmt::format("{}: {} is {:.2f}, {} {:.2f}", measure.complaint, measure.name, values[i],
                                   measure.higher_is_better ? "under" : "over", measure.limit);
  }
}

}  // namespace

Inspector::Inspector(const GateOptions& options, const Standard& standard, Models& models, Progress& progress)
    : options_(options) {
  const std::vector<Sample> samples = evenly(standard.real, kMostReal);
  std::vector<Picture> real(samples.size());
  parallel_for(samples.size(), [&](std::size_t i) {
    real[i] = resized({read_image(samples[i].image), samples[i].objects}, standard.side);
  });

  for (const std::string gate : kGateNames) {
    const bool asked = is_asked_for(gate, options);
    if (!asked && (!options.gates.empty() || !std::ranges::contains(standard.usual_gates, gate))) continue;
    try {
      if (gate == "objects") {
        open_objects(standard, real, models, progress);
      } else {
        std::vector<cv::Mat> subjects;
        for (const Picture& picture : real) {
          if (const cv::Mat subject = subject_of(gate, picture); !subject.empty())
            subjects.push_back(subject);
        }
        measures_[gate] = measures_of(gate, options, subjects, models, progress);
      }
      gates_.push_back(gate);
    } catch (const Error& error) {
      if (asked) throw Error("the {} gate cannot run: {}", gate, error.what());
      progress.warn(fmt::format("the {} gate is skipped: {}", gate, error.what()));
      skipped_[gate] = error.what();
    }
  }
}

void Inspector::open_objects(const Standard& standard, std::span<const Picture> real, Models& models,
                             Progress& progress) {
  detector_ = models.labeller(options_.detector, progress);
  ObjectGate gate(options_, detector_->classes(), standard.classes);
  const std::vector<Picture> some = evenly(real, kMostRealToDetect);
  if (!gate.calibrate(some, detect(some)))
    throw Error("{} misses most of the objects in the real images; name another with --labeller",
                options_.detector);
  objects_.emplace(std::move(gate));
}

Predictions Inspector::detect(std::span<const Picture> pictures) {
  return pictures.empty() ? Predictions() : detector_->detect(pictures, kLeastSighting);
}

void Inspector::judge(std::span<Exhibit> exhibits) {
  for (const std::string& gate : gates_) {
    std::vector<Exhibit*> left;
    for (Exhibit& exhibit : exhibits) {
      if ((exhibit.judgement.accepted || is_cheap(gate)) && !subject_of(gate, exhibit.picture).empty())
        left.push_back(&exhibit);
    }
    if (left.empty()) continue;
    for (const Measure& measure : measures_[gate]) hold_to(gate, measure, left);
    if (gate != "objects") continue;

    std::vector<Picture> pictures;
    pictures.reserve(left.size());
    for (const Exhibit* exhibit : left) pictures.push_back({exhibit->picture.pixels});
    const Predictions found = detect(pictures);
    for (std::size_t i = 0; i < left.size(); ++i)
      objects_->judge(left[i]->picture, found[i], is_hard(*left[i]), left[i]->judgement);
  }
}

std::string Inspector::fingerprint() const {
  Json parts{kGatesVersion,     objects_ ? objects_->fingerprint() : "",
             options_.brisque,  options_.embedder,
             options_.clip_iqa, options_.qualiclip};
  for (const auto& [gate, measures] : measures_) {
    for (const Measure& measure : measures)
      parts.push_back(fmt::format("{} {:.3f} {}", measure.name, measure.limit, measure.spares_hard_cases));
  }
  return digest(pretty(parts));
}

}  // namespace blindspot
