#pragma once

#include "pipeline/gates/measures.h"
#include "pipeline/gates/objects.h"

namespace blindspot {

/// A picture before the gates.
struct Exhibit {
  Picture picture;
  /// Whether night, fog, blur or the like was asked for. Such a picture may look poor, and so may a dark one.
  bool hard = false;
  Judgement judgement;
};

/// What images are held to.
struct Standard {
  std::vector<std::string> usual_gates;  ///< Unless the options name others.
  std::vector<std::string> classes;
  std::span<const Sample> real;  ///< Limits are fitted to some of these, if there are any.
  int side = 0;                  ///< The longer side at which they are then looked at.
};

/// All the gates of a run, which judge pictures a batch at a time.
class Inspector {
 public:
  /// Fails if a gate that the options name cannot run.
  Inspector(const GateOptions& options, const Standard& standard, Models& models, Progress& progress);

  /// Once a picture is rejected, no network looks at it.
  void judge(std::span<Exhibit> exhibits);

  /// Changes whenever the same picture could get another verdict.
  std::string fingerprint() const;
  /// The gates that run, in order.
  const std::vector<std::string>& gates() const { return gates_; }
  /// The usual gates that cannot run, each with the cause.
  const std::map<std::string, std::string>& skipped() const { return skipped_; }

 private:
  void open_objects(const Standard& standard, std::span<const Picture> real, Models& models,
                    Progress& progress);
  Predictions detect(std::span<const Picture> pictures);

  const GateOptions& options_;
  std::vector<std::string> gates_;
  std::map<std::string, std::string> skipped_;
  std::map<std::string, std::vector<Measure>> measures_;
  std::unique_ptr<Detector> detector_;
  std::optional<ObjectGate> objects_;
};

}  // namespace blindspot
