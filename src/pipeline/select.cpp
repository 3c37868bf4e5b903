#include "pipeline/select.h"

namespace blindspot {
namespace {

/// Of those that `band` leaves out, this share is from the hard end.
constexpr double kHardEnd = 0.5;

void select_within(std::vector<Candidate*>& group, std::size_t count, Selection selection) {
  // An id is a digest, so ordering by it is drawing lots.
  std::ranges::sort(group, {}, &Candidate::id);
  if (selection != Selection::random) std::ranges::stable_sort(group, std::greater(), &Candidate::edgeness);

  const std::size_t first = selection == Selection::band ? kHardEnd * (group.size() - count) : 0;
  for (std::size_t rank = 0; rank < group.size(); ++rank) {
    Candidate& candidate = *group[rank];
    const bool kept = rank >= first && rank < first + count;
    candidate.verdict = kept ? Verdict::kept : Verdict::passed_over;
    if (kept) {
      candidate.reason.clear();
    } else if (selection == Selection::random) {
      candidate.reason = "not drawn";
    } else {
      candidate.reason = rank < first ? "among the hardest of its kind" : "among the easiest of its kind";
    }
  }
}

}  // namespace

void select(std::span<Candidate> candidates, std::size_t count, Selection selection) {
  std::map<std::string, std::vector<Candidate*>> groups;
  std::size_t left = 0;
  for (Candidate& candidate : candidates) {
    if (candidate.verdict == Verdict::rejected) continue;
    groups[candidate.weakness].push_back(&candidate);
    ++left;
  }
  count = std::min(count, left);
  for (auto& [weakness, group] : groups) {
    const std::size_t share = std::lround(1.0 * count * group.size() / left);
    select_within(group, share, selection);
    count -= share;
    left -= group.size();
  }
}

}  // namespace blindspot
