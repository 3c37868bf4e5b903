#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/files.h"
#include "core/progress.h"

namespace blindspot {

/// What a rephraser is told, and what it may say.
struct RephraserOptions {
  std::string model = "HuggingFaceTB/SmolLM2-135M-Instruct";  ///< A Hugging Face id or a folder.
  std::string instruction;                                    ///< The system message.
  /// The conditions, by the renderer's names, that it may bring in by itself. All others are forbidden,
  /// but for the one that a request names.
  std::vector<std::string> conditions;
  std::vector<std::string> classes;  ///< What it may add more of.
  /// Lets it write any words, for a large model. Otherwise it is held to phrases that the renderer reads.
  bool free = false;
};

struct RewriteRequest {
  std::string caption;
  std::string condition;  ///< The main condition of every rewrite. If empty, the model chooses.
  std::uint64_t seed = 0;
};

struct RewriteOptions {
  int count = 5;  ///< Rewrites for each request. They are drawn independently, so two may be the same.
  double temperature = 1;
  double top_p = 1;
  /// If set, a model that writes freely gives all of a request's rewrites in one answer, as a numbered list,
  /// under this system message.
  std::string list_instruction{};
};

struct Rewrites {
  /// The valid prompts of each request: `count` of them, unless some failed every retry.
  std::vector<std::vector<std::string>> prompts;
  std::size_t drawn = 0;    ///< Retries included.
  std::size_t invalid = 0;  ///< Of those drawn.
};

/// Two rewrites for one request, of which the first is to become more likely.
struct PreferencePair {
  std::string instruction;  ///< If empty, the rephraser's own.
  std::string message;      ///< The user's turn, as rewrite_message gives it.
  std::string condition;    ///< The request's.
  std::string chosen;
  std::string rejected;
  bool operator==(const PreferencePair&) const = default;
};

/// The user's turn of the chat in which a caption is rewritten.
inline std::string rewrite_message(const RewriteRequest& request) {
  return request.condition.empty() ? request.caption : request.caption + " Add " + request.condition + '.';
}

/// The shape of a new LoRA adapter.
struct AdapterShape {
  int rank = 16;
  double alpha = 32;
  /// How many of the last layers are tuned. The others run once for all epochs, so few is fast.
  int layers = 4;
  std::vector<std::string> projections = {"q_proj",    "k_proj",  "v_proj",   "o_proj",
                                          "gate_proj", "up_proj", "down_proj"};
};

struct TuneOptions {
  AdapterShape shape;  ///< Unused when tuning goes on from an adapter.
  int epochs = 2;
  std::optional<int> batch;             ///< In a step: 4 captions or 8 pairs, unless set.
  std::optional<double> learning_rate;  ///< 0.004 for the warm-up and 0.001 for DPO, unless set.
  /// DPO's: the higher, the closer the result stays to where it started. The usual 0.1 suits long, free
  /// answers; over a few choices, it lets chance in the pairs wipe out the others. 1 unless set.
  std::optional<double> beta;
  std::uint64_t seed = 0;
};

struct TuneSummary {
  int steps = 0;
  std::vector<double> losses;  ///< The mean of each epoch.
};

/// A folder as PEFT saves one; or none, for the model as it came.
using AdapterFolder = std::optional<fs::path>;

/// Turns captions into prompts for a generator, and learns which prompts are wanted. No call changes it:
/// what it learns is written to a new or empty folder.
class Rephraser {
 public:
  virtual ~Rephraser() = default;

  /// Changes whenever the same arguments could give other words. Stored work is keyed by it, and by
  /// whatever made the adapter.
  virtual std::string fingerprint() const = 0;
  /// Rewrite i of a request draws from that request's seed and i alone, however requests are batched.
  virtual Rewrites rewrite(std::span<const RewriteRequest> requests, const AdapterFolder& adapter,
                           const RewriteOptions& options, Progress& progress) const = 0;
  /// Supervised tuning on a few random rewrites for each request, so that every choice gets its chance.
  virtual TuneSummary warm_up(std::span<const RewriteRequest> requests, const AdapterFolder& from,
                              const fs::path& out, const TuneOptions& options, Progress& progress) const = 0;
  /// Direct preference optimisation, with the model under `from` as its reference.
  virtual TuneSummary tune(std::span<const PreferencePair> pairs, const AdapterFolder& from,
                           const fs::path& out, const TuneOptions& options, Progress& progress) const = 0;
};

}  // namespace blindspot
