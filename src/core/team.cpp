#include "core/team.h"

#include <experimental/scope>
#include <future>
#include <mutex>

#include "core/packed.h"

namespace blindspot {
namespace {

Team own_team;
Team* current_team = &own_team;

/// The leader's side of Team::deal. Any thread may call it.
class Dealer {
 public:
  Dealer(std::size_t count, std::size_t most, int ranks, const std::function<void(Portion, Json)>& take)
      : count_(count), most_(most), ranks_(ranks), take_(take) {}

  /// Parts shrink towards the end, so that the ranks finish together. After a failure they are empty.
  Portion next() {
    const std::scoped_lock lock(dealing_);
    const std::size_t left = failure_ ? 0 : count_ - dealt_, ways = ranks_ > 1 ? 2 * ranks_ : 1;
    const Portion part{dealt_, std::min(most_, (left + ways - 1) / ways)};
    dealt_ += part.count;
    return part;
  }

  /// Takes what `work` returns. A failure waits for `finish`, so that other ranks' results still come in.
  void settle(Portion part, const std::function<Json(Portion)>& work) {
    try {
      Json result = work(part);
      const std::scoped_lock lock(taking_);
      take_(part, std::move(result));
    } catch (...) {
      const std::scoped_lock lock(dealing_);
      if (!failure_) failure_ = std::current_exception();
    }
  }

  /// Answers the other ranks until each has been told that nothing is left.
  void serve(Link& link) {
    std::vector<Portion> given(ranks_);
    for (int busy = ranks_ - 1; busy > 0;) {
      const auto [result, rank] = link.receive();
      const Portion done = std::exchange(given[rank], next());
      link.send(rank, packed({given[rank].first, given[rank].count}));
      if (done.count > 0) settle(done, [&](Portion) { return Json::from_cbor(result); });
      busy -= given[rank].count == 0;
    }
  }

  void finish() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::size_t count_, most_, dealt_ = 0;
  int ranks_;
  const std::function<void(Portion, Json)>& take_;
  std::mutex dealing_, taking_;
  std::exception_ptr failure_;
};

/// Each result is also the request for more.
void work_for_dealer(Link& link, const std::function<Json(Portion)>& work) {
  for (Json result;;) {
    link.send(0, packed(result));
    const Json given = Json::from_cbor(link.receive().first);
    if (given[1] == 0) return;
    result = work({given[0], given[1]});
  }
}

}  // namespace

Portion Team::part_of(std::size_t count, std::size_t least) const {
  const std::size_t ways = std::clamp<std::size_t>(count / least, 1, size());
  const auto start_of = [&](std::size_t rank) { return (count * std::min(rank, ways) + ways - 1) / ways; };
  const std::size_t first = start_of(place().rank);
  return {first, start_of(place().rank + 1) - first};
}

void Team::alone(const std::function<void()>& work) {
  ask_leader([&] {
    work();
    return Json();
  });
}

Json Team::ask_leader(const std::function<Json()>& answer) {
  require_whole_team();
  if (link_ == nullptr) return answer();
  sum(0.0);
  if (!leads()) return Json::from_cbor(link_->broadcast({}));
  Json value;
  {
    const std::experimental::scope_exit reconnect(
        [this, link = std::exchange(link_, nullptr)] { link_ = link; });
    value = answer();
  }
  link_->broadcast(packed(value));
  return value;
}

bool Team::agrees_on(const std::string& text) {
  return link_ == nullptr || sum(link_->broadcast(text) == text ? 0.0 : 1.0) == 0;
}

void Team::sum(std::span<float> values) {
  require_whole_team();
  if (link_ != nullptr) link_->sum(values);
}

double Team::sum(double value) {
  auto total = static_cast<float>(value);
  sum({&total, 1});
  return link_ != nullptr ? total : value;
}

void Team::deal(std::size_t count, std::size_t most, const std::function<Json(Portion)>& work,
                const std::function<void(Portion, Json)>& take) {
  if (count == 0) return;
  require_whole_team();
  {
    dealing_ = true;
    const std::experimental::scope_exit end([this] { dealing_ = false; });
    if (leads()) {
      Dealer dealer(count, most, size(), take);
      std::future<void> serving;
      if (link_ != nullptr)
        serving = std::async(std::launch::async, &Dealer::serve, &dealer, std::ref(*link_));
      for (Portion part; (part = dealer.next()).count > 0;) dealer.settle(part, work);
      if (serving.valid()) serving.get();
      dealer.finish();
    } else {
      work_for_dealer(*link_, work);
    }
  }
  sum(0.0);
}

/// Even a team of one checks this, so that ordinary tests find what would hang a job.
void Team::require_whole_team() const {
  if (dealing_) throw std::logic_error("work that was dealt to one rank waits for the others");
}

Team& team() {
  return *current_team;
}

void adopt_team(Team& adopted) {
  current_team = &adopted;
}

}  // namespace blindspot
