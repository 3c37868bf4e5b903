#include "pipeline/outpaint/attempts.h"

#include <set>

#include "core/error.h"

namespace blindspot {
namespace {

constexpr int kUsualAttempts = 10;
// AIDOVECL's rule.
constexpr int kFewestForBest = 10, kMostForBest = 100;
constexpr double kFirstBar = 0.89, kLowestBar = 0.85, kBarStep = 0.0004;

double quality_of(const Candidate& candidate) {
  return candidate.gate_scores.at("qualiclip");
}

/// An image to make: around a seed, or an empty scene.
struct Slot {
  const Sample* seed;
  std::uint64_t number;
  Contest contest;

  Brief brief(const Stock& stock, std::size_t attempt) const {
    Brief made{.seed = derive_seed(number, "attempt", attempt)};
    if (seed == nullptr) return made;
    made.wishes = {{seed}};
    Random random(derive_seed(made.seed, "company"));
    stock.add_company(made.wishes, random);
    return made;
  }
};

/// Gives each slot attempts, in batches, until its contest is over. Returns the seeds that gave nothing.
std::vector<const Sample*> play(Studio& studio, const Stock& stock, std::vector<Slot>& slots, Yield& yield) {
  while (true) {
    std::vector<Slot*> open;
    std::vector<Brief> briefs;
    for (Slot& slot : slots) {
      if (slot.contest.over()) continue;
      open.push_back(&slot);
      briefs.push_back(slot.brief(stock, slot.contest.attempts().size()));
    }
    if (open.empty()) break;
    std::vector<Candidate> made = studio.make(stock, briefs);
    for (std::size_t i = 0; i < open.size(); ++i) open[i]->contest.enter(std::move(made[i]));
  }

  std::vector<const Sample*> failed;
  for (Slot& slot : slots) {
    const std::optional<std::size_t> kept = slot.contest.decide();
    const std::vector<Candidate>& attempts = slot.contest.attempts();
    yield.attempts.append_range(attempts);
    if (!kept) {
      failed.push_back(slot.seed);
    } else if (slot.seed != nullptr) {
      yield.captions[attempts[*kept].id] = studio.expected_caption(slot.brief(stock, *kept));
    }
  }
  return failed;
}

}  // namespace

Contest::Contest(Keep keep, std::optional<int> most_attempts)
    : keep_(keep),
      most_attempts_(most_attempts.value_or(keep == Keep::best ? kMostForBest : kUsualAttempts)),
      bar_(kFirstBar) {}

void Contest::enter(Candidate attempt) {
  const Candidate& entered = attempts_.emplace_back(std::move(attempt));
  if (entered.verdict == Verdict::rejected) return;
  if (keep_ == Keep::best) {
    bar_beaten_ |= quality_of(entered) > bar_;
    bar_ = std::max(kLowestBar, bar_ - kBarStep);
  }
  if (!best_ || quality_of(entered) > quality_of(attempts_[*best_])) best_ = attempts_.size() - 1;
}

bool Contest::over() const {
  if (attempts_.size() >= most_attempts_) return true;
  return keep_ == Keep::first ? best_.has_value() : bar_beaten_ && attempts_.size() >= kFewestForBest;
}

std::optional<std::size_t> Contest::decide() {
  for (std::size_t i = 0; i < attempts_.size(); ++i) {
    if (attempts_[i].verdict == Verdict::rejected) continue;
    attempts_[i].verdict = i == best_ ? Verdict::kept : Verdict::passed_over;
    if (i != best_) attempts_[i].reason = "another attempt has a better QualiCLIP score";
  }
  return best_;
}

Yield outpaint_seeds(Studio& studio, const Stock& stock, std::optional<std::size_t> count, std::uint64_t seed,
                     const OutpaintOptions& options, Progress& progress) {
  if (options.keep == Keep::best && !std::ranges::contains(studio.inspector().gates(), "qualiclip"))
    throw UsageError("--keep best goes by QualiCLIP: add qualiclip to --gates");
  const std::vector<const Sample*> seeds = stock.seeds(derive_seed(seed, "turns"));
  Yield result{.seeds = seeds.size()};
  std::set<const Sample*> failed;
  std::uint64_t number = 0;
  const auto slot_for = [&](const Sample* one) {
    return Slot{one, derive_seed(seed, "image", number++), {options.keep, options.attempts}};
  };

  const std::size_t wanted = count.value_or(seeds.size());
  const std::size_t last_turn = count ? SIZE_MAX : seeds.size();
  for (std::size_t turn = 0; result.images < wanted && turn < last_turn && failed.size() < seeds.size();) {
    std::vector<Slot> slots;
    for (; slots.size() < std::min(kWave, wanted - result.images) && turn < last_turn; ++turn) {
      if (const Sample* next = seeds[turn % seeds.size()]; !failed.contains(next))
        slots.push_back(slot_for(next));
    }
    const std::vector<const Sample*> lost = play(studio, stock, slots, result);
    failed.insert_range(lost);
    result.images += slots.size() - lost.size();
    progress.advance("Outpainting", result.images, wanted);
    if (lost.size() == kWave) break;
  }
  result.failures = failed.size();

  std::vector<Slot> empty;
  while (empty.size() + 1 <= options.empty_share * result.images + 1e-9) empty.push_back(slot_for(nullptr));
  result.backgrounds = empty.size() - play(studio, stock, empty, result).size();
  return result;
}

}  // namespace blindspot
