#include "dataset/hold_out.h"

#include <algorithm>
#include <map>
#include <set>

namespace blindspot {
namespace {

constexpr double kShare = 0.15;
constexpr double kMaxHeldOut = 5000;
constexpr std::size_t kShortestCut = 10;
constexpr std::size_t kRunsOfAClip = 20;

/// Samples that move together.
struct Unit {
  std::vector<std::size_t> members;
  std::map<int, std::size_t> images_by_class;
  Side side = Side::train;
};

std::size_t portion(std::size_t count, double share) {
  return std::max(1L, std::lround(count * share));
}

Unit unit_of(std::vector<std::size_t> members, std::span<const Sample* const> samples, Side side) {
  Unit unit{.members = std::move(members), .side = side};
  for (const std::size_t member : unit.members) {
    std::set<int> labels;
    for (const Object& object : samples[member]->objects) {
      if (!object.ignore) labels.insert(object.label);
    }
    for (const int label : labels) ++unit.images_by_class[label];
  }
  return unit;
}

/// Gives each wanted side a part from the end of a clip.
void cut_end(std::span<const Frame> clip, std::span<const Side> wanted, double share,
             std::vector<Side>& sides) {
  const std::size_t length = portion(clip.size(), share);
  for (const Side side : wanted | std::views::reverse) {
    for (const std::size_t member : clip.last(length) | std::views::join) sides[member] = side;
    clip = clip.first(clip.size() - length);
  }
}

/// Leaves out the frames that lie just beside those of a later side.
void open_gaps(const Clip& clip, std::vector<Side>& sides) {
  const std::size_t gap = std::clamp<std::size_t>(clip.size() / 50, 1, 10);
  std::vector<Side> before;
  for (const Frame& frame : clip) before.push_back(sides[frame[0]]);
  for (std::size_t i = 0; i < clip.size(); ++i) {
    const std::span around(before.begin() + (i - std::min(i, gap)),
                           before.begin() + std::min(i + gap + 1, clip.size()));
    if (std::ranges::max(around) == before[i]) continue;
    for (const std::size_t member : clip[i]) sides[member] = Side::none;
  }
}

/// Moves whole units from train to another side.
class Mover {
 public:
  /// `fixed` are the parts of cut clips, which count towards their sides but stay there.
  Mover(std::vector<Unit>& units, const std::vector<Unit>& fixed) : units_(units) {
    for (const Unit& unit : fixed) count(unit, 1);
    for (Unit& unit : units) {
      count(unit, 1);
      for (const auto& [label, images] : unit.images_by_class) holders_[label].push_back(&unit);
    }
    for (const auto& [side, counts] : images_by_class_) {
      for (const auto& [label, images] : counts) totals_[label] += images;
    }
  }

  /// Gives each class its share, the rarest first, and then makes up the size.
  void fill(Side side, double share, std::size_t size) {
    std::multimap<std::size_t, int> by_rarity;
    for (const auto& [label, images] : totals_) by_rarity.emplace(images, label);
    for (const auto& [images, label] : by_rarity) {
      const std::size_t& held = images_by_class_[side][label];
      for (Unit* unit : holders_[label]) {
        if (held >= portion(images, share)) break;
        move_if_room(*unit, side, held == 0 ? 2 * size : size);
      }
    }
    for (Unit& unit : units_) move_if_room(unit, side, size);
    for (Unit& unit : units_) {
      if (sizes_[side] == 0) move_if_room(unit, side, unit.members.size());
    }
  }

 private:
  void count(const Unit& unit, int sign) {
    sizes_[unit.side] += sign * unit.members.size();
    for (const auto& [label, images] : unit.images_by_class)
      images_by_class_[unit.side][label] += sign * images;
  }

  void move_if_room(Unit& unit, Side side, std::size_t limit) {
    if (unit.side != Side::train || sizes_[side] + unit.members.size() > limit) return;
    for (const auto& [label, images] : unit.images_by_class) {
      if (images_by_class_[Side::train][label] == images) return;  // Train keeps every class.
    }
    count(unit, -1);
    unit.side = side;
    count(unit, 1);
  }

  std::vector<Unit>& units_;
  std::map<int, std::vector<Unit*>> holders_;
  std::map<int, std::size_t> totals_;
  std::map<Side, std::size_t> sizes_;
  std::map<Side, std::map<int, std::size_t>> images_by_class_;
};

/// Gives away the ends of the `cut` clips, and enough of the `whole` ones to make up each side.
std::vector<Side> assign(std::span<const Sample* const> samples, const std::vector<Clip>& cut,
                         const std::vector<Clip>& whole, std::span<const std::size_t> duplicates,
                         std::span<const Side> wanted, Random& random) {
  const double share = std::min(kShare, kMaxHeldOut / samples.size());
  std::vector<Side> sides(samples.size(), Side::train);
  std::vector<bool> is_cut(samples.size(), true);
  Groups groups(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) groups.join(i, duplicates[i]);
  for (const Clip& clip : cut) cut_end(clip, wanted, share, sides);
  for (const Clip& clip : whole) {
    for (const std::size_t member : clip | std::views::join) {
      is_cut[member] = false;
      groups.join(member, clip[0][0]);
    }
  }

  std::map<std::size_t, std::vector<std::size_t>> members_by_group;
  for (std::size_t i = 0; i < samples.size(); ++i) members_by_group[groups.of(i)].push_back(i);
  std::vector<Unit> fixed;
  std::vector<Unit> loose;
  for (auto& [group, members] : members_by_group) {
    Side side = Side::none;
    for (const std::size_t member : members) side = std::max(side, sides[member]);
    const bool placed = std::ranges::any_of(members, [&](std::size_t member) { return is_cut[member]; });
    (placed ? fixed : loose).push_back(unit_of(std::move(members), samples, side));
  }

  random.shuffle(loose);
  Mover mover(loose, fixed);
  for (const Side side : wanted) mover.fill(side, share, portion(samples.size(), share));
  for (const auto* units : {&fixed, &loose}) {
    for (const Unit& unit : *units) {
      for (const std::size_t member : unit.members) sides[member] = unit.side;
    }
  }
  return sides;
}

/// How many pairs of a side and a class have an image.
std::size_t coverage(std::span<const Sample* const> samples, const std::vector<Side>& sides) {
  std::set<std::pair<Side, int>> covered;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (const Object& object : samples[i]->objects) {
      if (sides[i] != Side::none && !object.ignore) covered.emplace(sides[i], object.label);
    }
  }
  return covered.size();
}

}  // namespace

std::vector<Side> hold_out(std::span<const Sample* const> samples, const std::vector<Clip>& clips,
                           std::span<const std::size_t> duplicates, std::span<const Side> wanted,
                           Random& random) {
  const bool few_clips = std::ranges::any_of(clips, [&](const Clip& clip) {
    return 5 * std::ranges::distance(clip | std::views::join) > std::ssize(samples);
  });
  std::vector<Clip> cut;
  std::vector<Clip> whole;
  for (const Clip& clip : clips) (few_clips && clip.size() >= kShortestCut ? cut : whole).push_back(clip);
  std::vector<Side> by_ends = assign(samples, cut, whole, duplicates, wanted, random);
  if (cut.empty()) return by_ends;

  // Ends make the fewest cuts, but may lack a class. Runs from anywhere in a clip can be chosen for theirs.
  for (const Clip& clip : cut)
    std::ranges::move(runs_of(clip, std::min(kRunsOfAClip, clip.size() / 3)), std::back_inserter(whole));
  std::vector<Side> by_runs = assign(samples, {}, whole, duplicates, wanted, random);
  for (const Clip& clip : cut) {
    open_gaps(clip, by_ends);
    open_gaps(clip, by_runs);
  }
  return coverage(samples, by_runs) > coverage(samples, by_ends) ? by_runs : by_ends;
}

}  // namespace blindspot
