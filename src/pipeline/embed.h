#pragma once

#include <span>

#include "metrics/embedding.h"
#include "roles/models.h"
#include "roles/perception.h"
#include "workspace/workspace.h"

namespace blindspot {

inline constexpr const char* kEmbedderHelp = "DINOv2 or CLIP, by which the diagnosis groups images; or none";

/// Embeds samples for the diagnosis, which can do without: if the default model cannot be had, it warns once
/// and gives no embeddings.
class SampleEmbedder {
 public:
  /// `name` may be "none". With a `workspace` the results are stored, and the model is loaded only for new
  /// ones.
  SampleEmbedder(std::string name, Models& models, Progress& progress, Workspace* workspace = nullptr);

  /// One for each sample, or none at all. Of more than `most` samples an even selection is embedded, and the
  /// others get an empty one.
  std::vector<Embedding> embed(std::span<const Sample> samples, std::size_t most = kMostEmbedded);

  /// A sentence on why there are no embeddings, if the model failed.
  const std::optional<std::string>& failure() const { return failure_; }

 private:
  static constexpr std::size_t kMostEmbedded = 400;

  std::vector<Embedding> embed_here(std::span<const Sample> samples, std::size_t most);
  bool load_model();
  Json embed_batch(std::span<const Sample> samples, std::span<const std::size_t> indices);

  std::string name_;
  Models& models_;
  Progress& progress_;
  Workspace* workspace_;
  std::unique_ptr<ImageEmbedder> model_;
  std::optional<std::string> failure_;
};

}  // namespace blindspot
