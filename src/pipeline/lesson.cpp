#include "pipeline/lesson.h"

#include "pipeline/reward.h"

namespace blindspot {
namespace {

constexpr std::size_t kShiftedWords = 24;
const std::set<std::string> kFillers{",", ".", "a", "an", "and", "at", "away", "in", "of", "on", "the", "up"};

double mean_reward(std::span<const Candidate> candidates, Reward reward) {
  double sum = 0;
  for (const Candidate& candidate : candidates) sum += reward_of(candidate, reward).value_or(0);
  return sum / candidates.size();
}

void add_shares(const Rewrites& rewrites, double WordShift::* share,
                std::map<std::string, WordShift>& shifts) {
  const auto texts = rewrites.prompts | std::views::join;
  const double each = 1.0 / std::ranges::distance(texts);
  for (const std::string& text : texts) {
    const Words words = split_words(text);
    for (const std::string& word : std::set(words.begin(), words.end())) {
      if (!kFillers.contains(word)) shifts.try_emplace(word, word).first->second.*share += each;
    }
  }
}

}  // namespace

Lesson compare(std::span<const Candidate> untuned, std::span<const Candidate> tuned, Reward reward) {
  return {
      .untuned = mean_reward(untuned, reward), .tuned = mean_reward(tuned, reward), .compared = tuned.size()};
}

std::vector<WordShift> shifted_words(const Rewrites& untuned, const Rewrites& tuned) {
  std::map<std::string, WordShift> by_word;
  add_shares(untuned, &WordShift::untuned, by_word);
  add_shares(tuned, &WordShift::tuned, by_word);

  std::vector<WordShift> shifts;
  std::ranges::copy(by_word | std::views::values, std::back_inserter(shifts));
  const auto rise = [](const WordShift& shift) { return shift.tuned - shift.untuned; };
  std::ranges::stable_sort(shifts, std::greater(), [&](const WordShift& s) { return std::abs(rise(s)); });
  shifts.resize(std::min(kShiftedWords, shifts.size()));
  std::ranges::stable_sort(shifts, std::greater(), rise);
  return shifts;
}

}  // namespace blindspot
