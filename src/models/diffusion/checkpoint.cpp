#include "models/diffusion/checkpoint.h"

#include <fstream>
#include <set>

#include "core/format_version.h"
#include "core/hash.h"
#include "models/pretrained.h"
#include "remote/hub.h"
#include "roles/painter_tuning.h"

namespace blindspot {
namespace {

constexpr int kMaxTunings = 16;

Family family_of(const nn::Config& index) {
  const std::string kind = index.kind();
  for (const char* task : {"Pipeline", "Img2ImgPipeline", "InpaintPipeline"}) {
    if (kind == std::string("StableDiffusion") + task) return Family::stable_diffusion;
    if (kind == std::string("Flux") + task) return Family::flux1;
    if (kind == std::string("Flux2Klein") + task) return Family::klein;
  }
  throw Error("{}: a {} is not supported; use Stable Diffusion 1.5, FLUX.1 or FLUX.2-klein, or a server",
              index.origin, kind);
}

class Fetcher {
 public:
  Fetcher(const std::string& model, Progress& progress) : model_(model), progress_(progress) {}

  fs::path file(const fs::path& name) const { return model_file(model_, name, progress_); }
  bool has(const std::string& name) const { return find_model_file(model_, name, progress_).has_value(); }

  Part part(const fs::path& folder, const char* stem = kDiffusersWeights) const {
    Part part = {read_config(file(folder / "config.json"))};
    if (part.config.kind() == "PixelPatches") return part;
    // Some models have safetensors in half precision alone.
    const std::string plain = folder / stem, half = plain + ".fp16";
    const bool only_half =
        !has(plain + ".safetensors") && !has(plain + ".safetensors.index.json") && has(half + ".safetensors");
    part.weights = fetch_weights(model_, progress_, only_half ? half : plain);
    return part;
  }

  Part text_encoder(const std::string& suffix) const {
    Part encoder = part("text_encoder" + suffix, "model");
    if (encoder.config.kind() == "WordVectors") return encoder;
    const fs::path folder = "tokenizer" + suffix;
    const bool older = !has(folder / "tokenizer.json") && has(folder / "merges.txt");
    encoder.tokenizer = file(folder / (older ? "vocab.json" : "tokenizer.json"));
    return encoder;
  }

 private:
  const std::string& model_;
  Progress& progress_;
};

/// By its shape, so that a copy under any name is known: FLUX.1-dev, or FLUX.2-klein-9B.
bool is_non_commercial(Family family, const nn::Config& denoiser) {
  if (family == Family::flux1) return denoiser.flag("guidance_embeds", false);
  return family == Family::klein && denoiser.size("num_attention_heads", 48) == 32;
}

std::string part_digest(const Part& part) {
  std::string parts = part.config.settings.dump();
  if (!part.tokenizer.empty()) parts += sample_digest(part.tokenizer);
  if (part.weights.extension() != ".json")
    return part.weights.empty() ? parts : parts + sample_digest(part.weights);
  const Json shards = read_config(part.weights).settings.at("weight_map");
  for (const std::string& shard : std::set<std::string>(shards.begin(), shards.end()))
    parts += sample_digest(part.weights.parent_path() / fs::path(shard).filename());
  return parts;
}

DiffusionCheckpoint fetch_tuned(const std::string& model, bool on_cpu, Progress& progress, int depth) {
  if (!fs::exists(fs::path(model) / kTuningRecord)) return fetch_pipeline(model, on_cpu, progress);
  const nn::Config record = read_tuning_record(model);
  if (!record.settings.contains("losses"))
    throw Error("the tuning of {} has not finished; run the same `tune generator` again", model);
  const std::string base = record.word("base", "");
  if (base.empty()) return fetch_pipeline(model, on_cpu, progress);
  if (depth == kMaxTunings) throw Error("{} lies on over {} tuned models", model, kMaxTunings);

  DiffusionCheckpoint checkpoint = fetch_tuned(base, on_cpu, progress, depth + 1);
  if (fs::exists(fs::path(model) / kTunedAdapter)) {
    checkpoint.adapters.push_back(fs::path(model) / kTunedAdapter);
  } else {
    checkpoint.denoiser = Fetcher(model, progress).part(checkpoint.denoiser_name());
    checkpoint.adapters.clear();  // The tuned weights hold them.
  }
  return checkpoint;
}

}  // namespace

std::string DiffusionCheckpoint::fingerprint() const {
  std::string parts = index.settings.dump() + scheduler.settings.dump();
  parts += part_digest(denoiser) + part_digest(autoencoder);
  for (const Part& encoder : text_encoders) parts += part_digest(encoder);
  for (const fs::path& adapter : adapters) parts += sample_digest(adapter);
  return digest(parts);
}

DiffusionCheckpoint fetch_pipeline(const std::string& model, bool on_cpu, Progress& progress) {
  const Fetcher fetcher(model, progress);
  DiffusionCheckpoint checkpoint = {.index = read_config(fetcher.file("model_index.json"))};
  checkpoint.family = family_of(checkpoint.index);
  checkpoint.scheduler = read_config(fetcher.file("scheduler/scheduler_config.json"));
  const fs::path denoiser = checkpoint.denoiser_name();
  if (is_non_commercial(checkpoint.family, read_config(fetcher.file(denoiser / "config.json")))) {
    progress.warn(fmt::format(
        "{} is a gated FLUX model whose licence is non-commercial; read it before you train on its images",
        model));
  }
  if (on_cpu && checkpoint.family != Family::stable_diffusion)
    progress.warn(
        "FLUX is made for a GPU: on a CPU it needs four bytes of memory for each weight, and is slow");

  checkpoint.denoiser = fetcher.part(denoiser);
  checkpoint.autoencoder = fetcher.part("vae");
  checkpoint.text_encoders.push_back(fetcher.text_encoder(""));
  if (checkpoint.family == Family::flux1) checkpoint.text_encoders.push_back(fetcher.text_encoder("_2"));
  return checkpoint;
}

DiffusionCheckpoint fetch_checkpoint(const std::string& model, bool on_cpu, Progress& progress) {
  return fetch_tuned(model, on_cpu, progress, 0);
}

Part fetch_network(const std::string& model, Progress& progress) {
  return Fetcher(model, progress).part("");
}

std::string sample_digest(const fs::path& file) {
  constexpr std::uintmax_t kPieces = 256, kPieceBytes = 4096;
  const std::uintmax_t size = fs::is_regular_file(file) ? fs::file_size(file) : 0;
  if (size <= kPieces * kPieceBytes) return digest(read_file(file));
  std::string sample(kPieces * kPieceBytes, '\0');
  std::ifstream in(file, std::ios::binary);
  for (std::uintmax_t piece = 0; piece < kPieces; ++piece)
    in.seekg(piece * (size / kPieces)).read(&sample[piece * kPieceBytes], kPieceBytes);
  return digest(sample + std::to_string(size));
}

nn::Config read_config(const fs::path& file) {
  return from_json_file(file, [&](const Json& json) {
    if (!json.is_object()) throw Error("it is not a JSON object");
    return nn::Config{json, file.string()};
  });
}

nn::Config read_tuning_record(const fs::path& folder) {
  nn::Config record = read_config(folder / kTuningRecord);
  require_known_format(record.origin, record.size("format", 1), kTuningFormat);
  return record;
}

}  // namespace blindspot
