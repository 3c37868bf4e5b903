#pragma once

#include <string>
#include <vector>

#include "core/files.h"
#include "core/progress.h"
#include "nn/diffusion/config.h"

namespace blindspot {

enum class Family { stable_diffusion, flux1, klein };

/// One network of a pipeline, on disk.
struct Part {
  nn::Config config;
  fs::path weights;    ///< A safetensors file or an index of shards. Empty if it has none.
  fs::path tokenizer;  ///< A text encoder's.
};

/// A diffusion model whose files are all at hand. None of its weights are loaded.
struct DiffusionCheckpoint {
  Family family = Family::stable_diffusion;
  nn::Config index;  ///< model_index.json
  nn::Config scheduler;
  Part denoiser;
  Part autoencoder;
  std::vector<Part> text_encoders;
  std::vector<fs::path> adapters;

  /// The name of the denoiser's folder.
  std::string denoiser_name() const { return family == Family::stable_diffusion ? "unet" : "transformer"; }
  /// Of all its settings and files. Weights are only sampled, which takes no time.
  std::string fingerprint() const;
};

inline constexpr int kTuningFormat = 1;
inline constexpr const char* kDiffusersWeights = "diffusion_pytorch_model";
inline constexpr const char* kTunedAdapter = "pytorch_lora_weights.safetensors";

/// A diffusers folder or a Hugging Face id. Warns of a licence that forbids commercial use, and of a model
/// too large for a CPU, before it downloads any weights.
DiffusionCheckpoint fetch_pipeline(const std::string& model, bool on_cpu, Progress& progress);

/// The same, or a folder that `tune generator` wrote, laid over the model that it started from.
DiffusionCheckpoint fetch_checkpoint(const std::string& model, bool on_cpu, Progress& progress);

/// A network that is saved alone, such as a tiny decoder.
Part fetch_network(const std::string& model, Progress& progress);

/// A file's size and a sample of its bytes.
std::string sample_digest(const fs::path& file);

nn::Config read_config(const fs::path& file);

/// The record in the folder of a tuned model. Refuses one of a newer format.
nn::Config read_tuning_record(const fs::path& folder);

}  // namespace blindspot
