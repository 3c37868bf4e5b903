#include "report/gallery.h"

#include <fmt/ranges.h>

#include "core/evenly.h"
#include "dataset/text.h"
#include "metrics/bootstrap.h"
#include "render/prompt.h"
#include "report/cards.h"

namespace blindspot {
namespace {

constexpr std::size_t kMostBytes = 11 << 20;
constexpr std::size_t kSourcesCompared = 3;

std::string verdict_words(Verdict verdict) {
  return verdict == Verdict::passed_over ? "passed over" : to_string(verdict);
}

std::string scores_of(const Candidate& candidate) {
  std::vector<std::string> facts;
  if (!candidate.weakness.empty()) facts.push_back("for " + candidate.weakness);
  if (candidate.edgeness) facts.push_back(fmt::format("edge-ness {:.2f}", *candidate.edgeness));
  for (const auto& [name, score] : candidate.gate_scores)
    facts.push_back(fmt::format("{} {:.2f}", name, score));
  return fmt::to_string(fmt::join(facts, " · "));
}

std::vector<Figure> source_figure(const std::string& name, std::span<const Sample> training,
                                  std::span<const std::string> classes) {
  const auto source = std::ranges::find(training, name, &Sample::name);
  if (source == training.end()) return {};
  return {labelled("Real", *source, classes)};
}

Card card_of(const Candidate& candidate, std::span<const Sample> training,
             const std::vector<std::string>& classes) {
  const bool kept = candidate.verdict == Verdict::kept;
  Card card{
      .figures = source_figure(candidate.source, training, classes),
      .badge = verdict_words(candidate.verdict),
      .tone = kept                                     ? "helped"
              : candidate.verdict == Verdict::rejected ? "hurt"
                                                       : "unclear",
      .text = candidate.prompt,
      .notes = {candidate.reason, scores_of(candidate)},
      .origin = fmt::format("Round {} · {} · {}", candidate.round, candidate.generator, candidate.source),
      .facets = {{"Verdict", {verdict_words(candidate.verdict)}},
                 {"Round", {std::to_string(candidate.round)}}}};
  card.figures.push_back(labelled("Synthetic", candidate.sample, classes));
  for (const std::string_view aim : pieces_of(candidate.weakness, ";"))
    card.facets["Made for"].emplace(trimmed(aim));
  for (const Object& object : candidate.sample.objects) card.facets["Class"].insert(classes[object.label]);
  for (const auto& [condition, strength] : parse_prompt(candidate.prompt, classes).conditions)
    card.facets["Condition"].emplace(to_string(condition));
  return card;
}

}  // namespace

std::vector<const Candidate*> gallery_order(std::span<const Candidate> candidates) {
  std::map<std::pair<Verdict, std::string_view>, std::vector<const Candidate*>, std::greater<>> groups;
  for (const Candidate& candidate : candidates)
    groups[{candidate.verdict, candidate.weakness}].push_back(&candidate);
  // Within a turn, the largest group comes first.
  std::multimap<std::pair<std::size_t, std::ptrdiff_t>, const Candidate*> by_turn;
  for (auto& [key, members] : groups) {
    // By id, which is a digest: a lot that does not change when a neighbour's verdict does.
    std::ranges::stable_sort(members, {}, &Candidate::id);
    for (std::size_t i = 0; i < members.size(); ++i)
      by_turn.emplace(std::pair(key.first == Verdict::kept ? i : 3 * i + 2, -std::ssize(members)),
                      members[i]);
  }
  return {std::from_range, std::views::values(by_turn)};
}

Block gallery(const std::string& note, std::span<const Candidate> candidates,
              std::span<const Sample> training, const std::vector<std::string>& classes, bool for_review) {
  Shelf shelf{.title = "The images", .note = note, .most_bytes = kMostBytes};
  for (const Candidate& candidate : candidates) {
    if (!fs::is_regular_file(candidate.sample.image)) continue;
    Card& card = shelf.cards.emplace_back(card_of(candidate, training, classes));
    if (for_review && candidate.verdict == Verdict::kept) card.rejectable = candidate.sample.name;
  }
  return shelf_block(shelf);
}

Block strategy_gallery(const std::map<std::string, std::span<const Candidate>>& strategies,
                       std::span<const Sample> training, const std::vector<std::string>& classes) {
  if (strategies.size() < 2) return {};
  std::map<std::string, std::map<std::string, const Candidate*>> by_source;
  for (const auto& [strategy, candidates] : strategies) {
    for (const Candidate& candidate : candidates) {
      if (candidate.verdict == Verdict::kept) by_source[candidate.source].emplace(strategy, &candidate);
    }
  }
  std::erase_if(by_source, [&](const auto& entry) { return entry.second.size() < strategies.size(); });

  Shelf shelf{.title = "One source under each strategy", .layout = "wide"};
  for (const std::size_t place : evenly(all_indices(by_source.size()), kSourcesCompared)) {
    const auto& [source, made] = *std::next(by_source.begin(), place);
    Card card{.figures = source_figure(source, training, classes), .origin = source};
    for (const auto& [strategy, candidate] : made) {
      card.figures.push_back(labelled(strategy, candidate->sample, classes));
      card.notes.push_back(fmt::format("{}: {}", strategy, candidate->prompt));
    }
    shelf.cards.push_back(std::move(card));
  }
  return shelf_block(shelf);
}

}  // namespace blindspot
