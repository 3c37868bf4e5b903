#pragma once

#include "pipeline/run.h"

namespace blindspot {

/// A rephraser whose adapters and rewrites are items of the workspace. The model is loaded only for one that
/// is missing.
class StoredRephraser {
 public:
  struct Adapter {
    std::string id;
    AdapterFolder folder;
  };

  /// A workspace that does not know the model yet tries it now, so that a run fails before its long work.
  StoredRephraser(const Run& run, RephraserOptions options, TuneOptions tuning);

  Adapter no_adapter() const { return {fingerprint_}; }
  Adapter warm_up(std::span<const RewriteRequest> requests);
  Adapter tune(std::span<const PreferencePair> pairs, const Adapter& from);
  Rewrites rewrite(std::span<const RewriteRequest> requests, const Adapter& adapter,
                   const RewriteOptions& options);

  /// Frees the model's memory until it is next needed.
  void unload() { model_.reset(); }

 private:
  std::unique_ptr<Rephraser> load() const;
  const Rephraser& model();
  Adapter learn(const Json& inputs, const std::function<void(const fs::path&)>& write_adapter) const;

  const Run& run_;
  RephraserOptions options_;
  TuneOptions tuning_;  ///< Of DPO. The warm-up takes its shape and seed.
  std::string fingerprint_;
  std::unique_ptr<Rephraser> model_;
};

}  // namespace blindspot
