#include "models/language/rephraser.h"

#include <numeric>

#include "core/error.h"
#include "core/team.h"
#include "dataset/text.h"
#include "remote/hub.h"
#include "text/numbered.h"

namespace blindspot {
namespace {

/// Raise it when the same model and seed come to give other words.
constexpr int kRephraserVersion = 2;
constexpr std::size_t kMaxTextTokens = 1024;
constexpr std::size_t kMaxFreeTokens = 128;
constexpr std::size_t kDraftsInBatch = 160;
constexpr int kAttempts = 4;
constexpr int kWarmUpRewrites = 4;

Tokens within_limit(Tokens tokens, const std::string& text) {
  if (tokens.size() > kMaxTextTokens) {
    throw Error("\"{:.40}...\" comes to {} tokens; the limit is {}", text, tokens.size(), kMaxTextTokens);
  }
  return tokens;
}

}  // namespace

NativeRephraser::NativeRephraser(RephraserOptions options, torch::Device device, Progress& progress)
    : options_(std::move(options)),
      tokenizer_(Tokenizer::read(model_file(options_.model, "tokenizer.json", progress))),
      chat_(tokenizer_, read_chat_template(options_.model, progress)),
      wording_(options_, tokenizer_),
      model_(load_decoder(options_.model, device, progress)) {}

std::string NativeRephraser::fingerprint() const {
  return digest(pretty({kRephraserVersion, model_.hash, prompt("", ""), options_.conditions, options_.classes,
                        options_.free}));
}

Tokens NativeRephraser::prompt(const std::string& instruction, const std::string& message) const {
  return within_limit(chat_.prompt(instruction.empty() ? options_.instruction : instruction, message),
                      message);
}

nn::Rule NativeRephraser::until_end_of_turn(std::size_t most_tokens) const {
  return [most_tokens, end = chat_.end_of_turn()](const Tokens& answer) -> std::optional<Tokens> {
    if (answer.size() == most_tokens || (!answer.empty() && answer.back() == end)) return std::nullopt;
    return Tokens();
  };
}

nn::Draft NativeRephraser::draft(const RewriteRequest& request, std::uint64_t seed) const {
  const Grammar& grammar = wording_.grammar(request.condition);
  const nn::Rule held = [&grammar](const Tokens& answer) -> std::optional<Tokens> {
    Tokens next = grammar.next(answer);
    if (next.empty()) return std::nullopt;
    return next;
  };
  return {.prompt = prompt("", rewrite_message(request)),
          .rule = options_.free ? until_end_of_turn(kMaxFreeTokens) : held,
          .seed = seed};
}

std::string NativeRephraser::text_of(const Tokens& answer) const {
  if (options_.free && answer.back() != chat_.end_of_turn()) return "";
  return std::string(trimmed(tokenizer_.decode(answer)));
}

Rewrites NativeRephraser::write_lists(nn::Sampler& sampler, std::span<const RewriteRequest> requests,
                                      const RewriteOptions& options, Progress& progress) const {
  const std::size_t together = std::max<std::size_t>(1, kDraftsInBatch / options.count);
  const std::size_t wanted = requests.size() * options.count;
  Rewrites result = {.drawn = wanted, .invalid = wanted};
  for (std::size_t first = 0; first < requests.size(); first += together) {
    const auto batch = requests.subspan(first, std::min(together, requests.size() - first));
    std::vector<nn::Draft> drafts;
    for (const RewriteRequest& request : batch) {
      drafts.push_back({.prompt = prompt(options.list_instruction, rewrite_message(request)),
                        .rule = until_end_of_turn(kMaxFreeTokens * options.count),
                        .seed = derive_seed(request.seed, "list")});
    }
    const std::vector<Tokens> answers = sampler.write(drafts);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      auto& items = result.prompts.emplace_back(numbered_items(text_of(answers[i]), options.count));
      std::erase_if(items,
                    [&](const std::string& item) { return !wording_.valid(item, batch[i].condition); });
      result.invalid -= items.size();
    }
    progress.advance("Writing lists", result.prompts.size(), requests.size());
  }
  return result;
}

Rewrites NativeRephraser::rewrite(std::span<const RewriteRequest> requests, const AdapterFolder& adapter,
                                  const RewriteOptions& options, Progress& progress) const {
  const nn::Adapter updates = adapter ? read_adapter(*adapter, decoder()) : nn::Adapter();
  nn::Sampler sampler(decoder(), updates, {.temperature = options.temperature, .top_p = options.top_p});
  Rewrites result = options_.free && !options.list_instruction.empty()
                        ? write_lists(sampler, requests, options, progress)
                        : Rewrites{.prompts = std::vector<std::vector<std::string>>(requests.size())};

  // What is still missing is drawn one rewrite at a time.
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    std::vector<std::pair<std::size_t, int>> missing;  // A request, and the number of its rewrite.
    for (std::size_t r = 0; r < requests.size(); ++r) {
      for (int i = result.prompts[r].size(); i < options.count; ++i) missing.emplace_back(r, i);
    }
    result.drawn += missing.size();
    for (std::size_t first = 0; first < missing.size(); first += kDraftsInBatch) {
      const auto batch = std::span(missing).subspan(first, std::min(kDraftsInBatch, missing.size() - first));
      std::vector<nn::Draft> drafts;
      for (const auto& [r, i] : batch)
        drafts.push_back(
            draft(requests[r], derive_seed(requests[r].seed, "rewrite", i * kAttempts + attempt)));
      const std::vector<Tokens> answers = sampler.write(drafts);
      for (std::size_t n = 0; n < batch.size(); ++n) {
        const std::size_t r = batch[n].first;
        std::string text = text_of(answers[n]);
        if (wording_.valid(text, requests[r].condition)) {
          result.prompts[r].push_back(std::move(text));
        } else {
          ++result.invalid;
        }
      }
      progress.advance("Rephrasing", first + batch.size(), missing.size());
    }
  }
  return result;
}

std::optional<nn::Answer> NativeRephraser::held_answer(const std::string& text,
                                                       const std::string& condition) const {
  if (options_.free) return std::nullopt;
  const Tokens tokens = tokenizer_.encode(trimmed(text));
  const auto choices = wording_.grammar(condition).choices(tokens);
  if (!choices) return std::nullopt;
  return nn::Answer{tokens, *choices};
}

nn::Answer NativeRephraser::free_answer(const std::string& text) const {
  const Tokens tokens = within_limit(chat_.answer(text), text);
  return {tokens, std::vector<Tokens>(tokens.size())};
}

nn::Example NativeRephraser::example(const PreferencePair& pair) const {
  const auto chosen = held_answer(pair.chosen, pair.condition);
  const auto rejected = held_answer(pair.rejected, pair.condition);
  return {prompt(pair.instruction, pair.message),
          chosen && rejected ? std::vector{*chosen, *rejected}
                             : std::vector{free_answer(pair.chosen), free_answer(pair.rejected)}};
}

TuneSummary NativeRephraser::warm_up(std::span<const RewriteRequest> requests, const AdapterFolder& from,
                                     const fs::path& out, const TuneOptions& options,
                                     Progress& progress) const {
  std::vector<nn::Example> examples;
  for (const RewriteRequest& request : requests) {
    Random random(derive_seed(request.seed, "warm-up"));
    nn::Example& example = examples.emplace_back(nn::Example{.prompt = prompt("", rewrite_message(request))});
    for (int i = 0; i < kWarmUpRewrites; ++i) {
      const std::string text = wording_.grammar(request.condition).draw(random);
      example.answers.push_back(held_answer(text, request.condition).value_or(free_answer(text)));
    }
  }
  return train(std::move(examples), std::nullopt, from, out, options, progress);
}

TuneSummary NativeRephraser::tune(std::span<const PreferencePair> pairs, const AdapterFolder& from,
                                  const fs::path& out, const TuneOptions& options, Progress& progress) const {
  std::vector<nn::Example> examples;
  for (const PreferencePair& pair : pairs) examples.push_back(example(pair));
  const auto outside = std::ranges::count_if(
      examples, [](const nn::Example& one) { return one.answers[0].allowed[0].empty(); });
  if (outside > 0 && !options_.free) {
    progress.say(fmt::format(
        "{} of {} pairs use other words than these classes and conditions allow, and are scored as free text",
        outside, pairs.size()));
  }
  return train(std::move(examples), options.beta.value_or(1), from, out, options, progress);
}

TuneSummary NativeRephraser::train(std::vector<nn::Example> examples, std::optional<double> dpo_beta,
                                   const AdapterFolder& from, const fs::path& out, const TuneOptions& options,
                                   Progress& progress) const {
  if (examples.empty()) throw Error("there is nothing to tune the rephraser on");
  const AdapterShape& shape = options.shape;
  nn::Adapter adapter = from
                            ? read_adapter(*from, decoder())
                            : nn::new_adapter(decoder(), shape.projections, shape.layers, shape.rank,
                                              shape.alpha / shape.rank, derive_seed(options.seed, "adapter"));
  team().alone([&] { make_empty_folder(out); });
  const nn::TuningPlan plan = {.epochs = options.epochs,
                               .batch = options.batch.value_or(dpo_beta ? 8 : 4),
                               .learning_rate = options.learning_rate.value_or(dpo_beta ? 0.001 : 0.004),
                               .dpo_beta = dpo_beta,
                               .seed = derive_seed(options.seed, "order")};
  TuneSummary summary;
  for (const std::vector<double>& epoch :
       nn::tune_adapter(decoder(), adapter, std::move(examples), plan, progress)) {
    summary.steps += std::ssize(epoch);
    summary.losses.push_back(std::reduce(epoch.begin(), epoch.end()) / epoch.size());
  }
  team().alone([&] { write_adapter(out, adapter, options_.model); });
  return summary;
}

}  // namespace blindspot
