#include "models/detector/stored_detector.h"

#include "core/error.h"
#include "core/format_version.h"
#include "core/parse_json.h"
#include "roles/detector.h"
#include "roles/sizes.h"

namespace blindspot {
namespace {

constexpr int kFormat = 1;
constexpr const char* kKey = "blindspot.detector";

}  // namespace

StoredDetector read_detector(const fs::path& file) {
  const fs::path path = detector_file(file);
  nn::Weights weights = nn::read_weights(path);
  try {
    const Json about = parse_model_json(weights.metadata[kKey]);
    require_known_format(path.native(), about.at("format"), kFormat);
    StoredDetector detector{about.at("architecture"), about.at("classes"), about.at("size"),
                            std::move(weights), about.value("window", kMaxDetectorSize)};
    if (detector.size > 0 && detector.size <= kMaxDetectorSize && !detector.classes.empty()) return detector;
  } catch (const Json::exception&) {  // NOLINT(bugprone-empty-catch): the message below says it better.
  }
  throw Error("{} is not a detector that blindspot trained", path.string());
}

void write_detector(const fs::path& file, const StoredDetector& detector) {
  const Json about{{"format", kFormat},
                   {"architecture", detector.architecture},
                   {"classes", detector.classes},
                   {"size", detector.size},
                   {"window", detector.window}};
  nn::write_weights(file, {detector.weights.tensors, {{kKey, pretty(about)}}});
}

}  // namespace blindspot
