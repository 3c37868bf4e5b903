#include "pipeline/embed.h"

#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "core/evenly.h"
#include "core/parallel.h"
#include "core/team.h"
#include "metrics/bootstrap.h"

namespace blindspot {
namespace {

constexpr int kSide = 224;
constexpr std::size_t kEmbedBatch = 32;

}  // namespace

SampleEmbedder::SampleEmbedder(std::string name, Models& models, Progress& progress, Workspace* workspace)
    : name_(std::move(name)), models_(models), progress_(progress), workspace_(workspace) {}

std::vector<Embedding> SampleEmbedder::embed(std::span<const Sample> samples, std::size_t most) {
  // With a model that only some ranks could load, they would not diagnose alike.
  return team().ask_leader([&] { return embed_here(samples, most); });
}

std::vector<Embedding> SampleEmbedder::embed_here(std::span<const Sample> samples, std::size_t most) {
  if (name_ == "none" || failure_) return {};
  const std::vector<std::size_t> chosen = evenly(all_indices(samples.size()), most);

  std::vector<Embedding> embeddings(samples.size());
  for (std::size_t first = 0; first < chosen.size(); first += kEmbedBatch) {
    const auto batch = std::span(chosen).subspan(first, std::min(kEmbedBatch, chosen.size() - first));
    Json inputs = Json::array({name_});
    for (const std::size_t i : batch) inputs.push_back(samples[i].digest);
    const ItemKey key("embeddings", inputs);
    std::optional<Json> rows = workspace_ != nullptr ? workspace_->find(key) : std::nullopt;
    if (!rows) {
      if (!load_model()) return {};
      rows = embed_batch(samples, batch);
      if (workspace_ != nullptr) workspace_->store(key, *rows);
    }
    for (std::size_t i = 0; i < batch.size(); ++i) (*rows)[i].get_to(embeddings[batch[i]]);
    progress_.advance("Embedding images", first + batch.size(), chosen.size());
  }
  return embeddings;
}

bool SampleEmbedder::load_model() {
  try {
    if (!model_) model_ = models_.image_embedder(name_, progress_);
  } catch (const Error& error) {
    // One that the user named is an input like any other.
    if (name_ != kDefaultEmbedder) throw;
    progress_.warn(fmt::format("going on without image embeddings: {}", error.what()));
    failure_ =
        fmt::format("{} could not be had, so images were not grouped or mapped by their embeddings.", name_);
  }
  return model_ != nullptr;
}

Json SampleEmbedder::embed_batch(std::span<const Sample> samples, std::span<const std::size_t> indices) {
  std::vector<cv::Mat> images(indices.size());
  parallel_for(indices.size(), [&](std::size_t i) {
    // Squeezed, since the model would cut the sides off a wide image.
    cv::resize(load_picture(samples[indices[i]], 2 * kSide).pixels, images[i], {kSide, kSide}, 0, 0,
               cv::INTER_AREA);
  });
  const cv::Mat rows = model_->embed(images);
  Json embeddings = Json::array();
  for (int row = 0; row < rows.rows; ++row) embeddings.push_back(Embedding(rows.row(row)));
  return embeddings;
}

}  // namespace blindspot
