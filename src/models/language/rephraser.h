#pragma once

#include "models/language/checkpoint.h"
#include "models/language/wording.h"
#include "nn/language/sampler.h"
#include "nn/language/tuning.h"
#include "roles/rephraser.h"
#include "text/chat.h"

namespace blindspot {

/// A rephraser that runs Llama 3, SmolLM2 or Qwen3 on libtorch.
class NativeRephraser : public Rephraser {
 public:
  NativeRephraser(RephraserOptions options, torch::Device device, Progress& progress);
  NativeRephraser(const NativeRephraser&) = delete;
  NativeRephraser& operator=(const NativeRephraser&) = delete;

  std::string fingerprint() const override;
  Rewrites rewrite(std::span<const RewriteRequest> requests, const AdapterFolder& adapter,
                   const RewriteOptions& options, Progress& progress) const override;
  TuneSummary warm_up(std::span<const RewriteRequest> requests, const AdapterFolder& from,
                      const fs::path& out, const TuneOptions& options, Progress& progress) const override;
  TuneSummary tune(std::span<const PreferencePair> pairs, const AdapterFolder& from, const fs::path& out,
                   const TuneOptions& options, Progress& progress) const override;

  const nn::Decoder& decoder() const { return model_.decoder; }
  /// A pair as tune() scores it: among the wording's choices if it has both rewrites, else among all tokens.
  nn::Example example(const PreferencePair& pair) const;

 private:
  Tokens prompt(const std::string& instruction, const std::string& message) const;
  nn::Rule until_end_of_turn(std::size_t most_tokens) const;
  nn::Draft draft(const RewriteRequest& request, std::uint64_t seed) const;
  /// The text of what the sampler wrote; empty if it was cut off.
  std::string text_of(const Tokens& answer) const;
  /// The valid items of one numbered list for each request.
  Rewrites write_lists(nn::Sampler& sampler, std::span<const RewriteRequest> requests,
                       const RewriteOptions& options, Progress& progress) const;
  std::optional<nn::Answer> held_answer(const std::string& text, const std::string& condition) const;
  nn::Answer free_answer(const std::string& text) const;
  TuneSummary train(std::vector<nn::Example> examples, std::optional<double> dpo_beta,
                    const AdapterFolder& from, const fs::path& out, const TuneOptions& options,
                    Progress& progress) const;

  RephraserOptions options_;
  Tokenizer tokenizer_;
  ChatFormat chat_;
  Wording wording_;
  LoadedDecoder model_;
};

}  // namespace blindspot
