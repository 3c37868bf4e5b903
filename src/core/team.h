#pragma once

#include <atomic>
#include <functional>

#include "core/json.h"
#include "core/link.h"

namespace blindspot {

/// Some numbers in a row.
struct Portion {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// The processes of a job: one, unless a launcher such as mpirun started more.
///
/// All ranks run the same code and come to the same decisions, so they make these calls in the same order,
/// from one thread. Rank 0 leads: it alone writes the ledger and the results.
class Team {
 public:
  /// Keeps `link`. Without one, the team is this process.
  void connect(Link* link) { link_ = link; }

  Place place() const { return link_ != nullptr ? link_->place() : Place(); }
  int size() const { return place().size; }
  bool leads() const { return place().rank == 0; }

  /// This rank's part of `count` things. Fewer ranks take part if any would get less than `least`.
  Portion part_of(std::size_t count, std::size_t least = 1) const;

  /// Once all have come this far, the leader does `work` as a team of one, and the others wait for it.
  void alone(const std::function<void()>& work);
  /// The same, giving every rank the leader's answer.
  Json ask_leader(const std::function<Json()>& answer);

  /// Whether every rank passed the same text.
  bool agrees_on(const std::string& text);

  /// Over all ranks.
  void sum(std::span<float> values);
  double sum(double value);

  /// Hands out the numbers below `count` to the ranks as they come free, at most `most` at a time. The leader
  /// gets each result in `take`, one call at a time. `work` cannot wait for other ranks.
  void deal(std::size_t count, std::size_t most, const std::function<Json(Portion)>& work,
            const std::function<void(Portion, Json)>& take);

 private:
  void require_whole_team() const;

  Link* link_ = nullptr;
  std::atomic<bool> dealing_ = false;
};

Team& team();

/// Makes `team()` give this one. A module has its own copy of this library, and is handed the program's team.
void adopt_team(Team& adopted);

}  // namespace blindspot
