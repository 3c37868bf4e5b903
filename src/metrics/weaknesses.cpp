#include "metrics/weaknesses.h"

#include "core/error.h"
#include "metrics/clusters.h"
#include "metrics/gap.h"
#include "metrics/slices.h"

namespace blindspot {
namespace {

using Indices = std::vector<std::size_t>;

/// Less than this, in a slice or in the rest, is an anecdote.
constexpr std::size_t kFewestImages = 5;
constexpr std::size_t kFewestObjects = 10;
/// The chance of any significant finding where errors fall at random: among the named slices, and among the
/// clusters.
constexpr double kFalseAlarmRate = 0.025;
constexpr double kFalseClusterRate = 0.01;
/// Slices are one finding when they share this much of their union.
constexpr double kSameImages = 0.7;

Indices without(const Indices& images, const Indices& others) {
  Indices left;
  std::ranges::set_difference(images, others, std::back_inserter(left));
  return left;
}

bool nearly_same(const Indices& a, const Indices& b) {
  const std::size_t only_a = without(a, b).size();
  return a.size() - only_a >= kSameImages * (only_a + b.size());
}

/// Turns gaps into findings.
class Judge {
 public:
  Judge(Blocks blocks, std::uint64_t seed, std::size_t objects)
      : blocks_(blocks), seed_(seed), objects_(objects) {}

  static bool worth_judging(const Gap& gap) {
    const auto [inside, rest] = gap.average_precisions();
    return gap.size() > 0 && inside < rest && gap.objects() >= kFewestObjects &&
           gap.images().size() >= kFewestImages &&
           gap.objects() / gap.share() - gap.objects() >= kFewestObjects;
  }

  /// `pool` is the images that both sides of the gap lie in.
  Weakness judge(const Gap& gap, std::vector<Trait> traits, Indices images, const Indices& pool) const {
    const Bootstrap bootstrap(blocks_, pool, seed_);
    // A few blocks can agree by luck, so the gap is held to vary at least as it would over independent
    // images.
    const Bootstrap by_image(separate_blocks(blocks_.size()), pool, seed_);
    const double variance = std::max(gap.variance(bootstrap), gap.variance(by_image));
    const bool recurs = Bootstrap(blocks_, gap.images(), seed_).block_count() > 1;
    const std::size_t freedom = std::max<std::size_t>(bootstrap.block_count(), 3) - 2;
    const Interval size = interval_around(gap.size(), variance, freedom);
    const double share = static_cast<double>(gap.objects()) / objects_;
    const auto [inside, rest] = gap.average_precisions();
    return {.kind = traits.front().kind,
            .value = traits.front().value,
            .traits = traits,
            .words = in_words(traits),
            .images = std::move(images),
            .objects = gap.objects(),
            .ap_inside = inside,
            .ap_rest = rest,
            .at_stake = {share * size.value, share * size.low, share * size.high},
            .p_value = recurs ? student_tail(gap.size() / std::sqrt(variance), freedom) : 1};
  }

 private:
  Blocks blocks_;
  std::uint64_t seed_;
  std::size_t objects_;
};

Gap gap_of(const Matches& matches, const Indices& images, const Indices& pool) {
  return {matches.only(images), matches.only(without(pool, images))};
}

/// The slices that do worse than the rest of the pool, first those that account for most of its variance. By
/// the AP at stake, a loose group would come before the weak one within it.
std::vector<const ImageSlice*> suspects(const Matches& matches, std::span<const ImageSlice> slices,
                                        const Indices& pool) {
  std::multimap<double, const ImageSlice*, std::greater<>> ranked;
  for (const ImageSlice& slice : slices) {
    const Gap gap = gap_of(matches, slice.images, pool);
    if (!Judge::worth_judging(gap)) continue;
    ranked.emplace(gap.share() * (1 - gap.share()) * gap.size() * gap.size(), &slice);
  }
  const auto in_order = std::views::values(ranked);
  return {in_order.begin(), in_order.end()};
}

std::vector<Trait> traits_of(const Indices& images, std::span<const ImageSlice> slices) {
  std::vector<Trait> traits;
  for (const ImageSlice& slice : slices) {
    const bool known = std::ranges::contains(traits, slice.trait);
    if (!known && nearly_same(slice.images, images)) traits.push_back(slice.trait);
  }
  return traits;
}

/// Judges the suspects in turn, up to the first that passes `bar`.
std::vector<Weakness> judge_pool(const Matches& matches, std::span<const ImageSlice> slices,
                                 const Indices& pool, const Judge& judge, double bar = -1) {
  std::vector<Weakness> judged;
  for (const ImageSlice* slice : suspects(matches, slices, pool)) {
    judged.push_back(judge.judge(gap_of(matches, slice->images, pool), traits_of(slice->images, slices),
                                 slice->images, pool));
    if (judged.back().p_value <= bar) break;
  }
  return judged;
}

double bar_for(std::initializer_list<std::span<const Weakness>> judged, std::size_t tried, double rate) {
  std::vector<double> p_values;
  for (const Weakness& weakness : std::views::join(judged)) p_values.push_back(weakness.p_value);
  return discovery_bar(p_values, tried, rate);
}

struct Search {
  std::vector<ImageSlice> slices;
  Indices pool;                  ///< The images that no finding explains yet.
  std::vector<Weakness> judged;  ///< The suspects among them.
};

/// Takes the groups that pass `bar` out of the search, one by one.
std::vector<Weakness> take_significant(const Matches& matches, Search& search, const Judge& judge,
                                       double bar) {
  std::vector<Weakness> found;
  while (true) {
    const auto next =
        std::ranges::find_if(search.judged, [&](const Weakness& w) { return w.p_value <= bar; });
    if (next == search.judged.end()) return found;

    Weakness& explained = found.emplace_back(*next);
    explained.significant = true;
    search.pool = without(search.pool, explained.images);
    std::erase_if(search.slices,
                  [&](const ImageSlice& slice) { return std::ranges::count(explained.traits, slice.trait); });
    for (ImageSlice& slice : search.slices) slice.images = without(slice.images, explained.images);
    search.judged = judge_pool(matches, search.slices, search.pool, judge, bar);
  }
}

/// The significant clusters among the images of `pool`. The others have no name to be listed by.
std::vector<Weakness> weak_clusters(const Matches& matches, std::span<const Sample> samples,
                                    std::span<const std::string> classes, const Looks& looks, Indices pool,
                                    const Judge& judge) {
  if (looks.embeddings.empty()) return {};
  std::erase_if(pool, [&](std::size_t image) { return looks.embeddings[image].empty(); });
  Search search{find_clusters(samples, looks.embeddings, pool), pool};
  search.judged = judge_pool(matches, search.slices, pool, judge);
  const double bar = bar_for({search.judged}, search.slices.size(), kFalseClusterRate);

  std::vector<Weakness> found = take_significant(matches, search, judge, bar);
  for (Weakness& weakness : found) {
    weakness.traits.resize(1);
    std::ranges::copy(marks_of(weakness.images, without(pool, weakness.images), samples, classes, looks),
                      std::back_inserter(weakness.traits));
    weakness.words = in_words(weakness.traits);
  }
  return found;
}

Gap gap_of_class(const Matches& matches, std::size_t label) {
  Matches inside{matches.image_count, std::vector<Ranking>(matches.classes.size())};
  Matches rest = matches;
  std::swap(inside.classes[label], rest.classes[label]);
  return {std::move(inside), std::move(rest)};
}

std::vector<Weakness> judge_objects(const Matches& matches, std::span<const Sample> samples,
                                    const Predictions& predictions, std::span<const std::string> classes,
                                    std::span<const BoxSlice> slices, const Judge& judge) {
  std::vector<Weakness> judged;
  const Indices everything = all_indices(samples.size());
  const auto consider = [&](const Trait& trait, const Gap& gap) {
    if (Judge::worth_judging(gap)) judged.push_back(judge.judge(gap, {trait}, gap.images(), everything));
  };
  for (std::size_t label = 0; label < classes.size(); ++label) {
    consider({WeaknessKind::category, classes[label], {}}, gap_of_class(matches, label));
  }
  for (const BoxSlice& slice : slices) {
    const std::array<Scope, 2> sides{slice.scope, std::not_fn(slice.scope)};
    std::vector<Matches> matched = match(samples, predictions, classes.size(), sides);
    const Gap gap(std::move(matched[0]), std::move(matched[1]));
    // Where most objects are is no blind spot; its gap shows only that the few elsewhere are easy.
    if (slice.trait.kind != WeaknessKind::place || gap.share() <= 0.5) consider(slice.trait, gap);
  }
  return judged;
}

auto precedence(const Weakness& weakness) {
  const auto proven = [&](WeaknessKind kind) { return weakness.significant && weakness.kind == kind; };
  return std::tuple(weakness.significant, proven(WeaknessKind::tag) || proven(WeaknessKind::look),
                    proven(WeaknessKind::cluster), weakness.at_stake.value);
}

}  // namespace

const char* to_string(WeaknessKind kind) {
  constexpr std::array kNames{"tag", "look", "class", "size", "place", "crowding", "overlap", "cluster"};
  return kNames[static_cast<int>(kind)];
}

bool is_of_images(WeaknessKind kind) {
  using enum WeaknessKind;
  return kind == tag || kind == look || kind == crowding || kind == cluster;
}

std::vector<Weakness> find_weaknesses(std::span<const Sample> samples, const Predictions& predictions,
                                      std::span<const std::string> classes, const Looks& looks, Blocks blocks,
                                      std::uint64_t seed) {
  if (!looks.samples.empty() && looks.samples.size() != samples.size()) {
    throw Error("there are looks for {} images, but {} images", looks.samples.size(), samples.size());
  }
  const Matches matches = match(samples, predictions, classes.size());
  const Judge judge(blocks, seed, matches.object_count());
  const std::vector<BoxSlice> box_slices = slice_boxes(samples);
  std::vector<Weakness> found = judge_objects(matches, samples, predictions, classes, box_slices, judge);
  Search search{slice_images(samples, looks), all_indices(samples.size())};
  search.judged = judge_pool(matches, search.slices, search.pool, judge);
  const double bar = bar_for({found, search.judged},
                             search.slices.size() + box_slices.size() + classes.size(), kFalseAlarmRate);

  for (Weakness& weakness : found) weakness.significant = weakness.p_value <= bar;
  std::ranges::move(take_significant(matches, search, judge, bar), std::back_inserter(found));
  for (const Weakness& doubtful : search.judged) {
    const auto tells_it = [&](const Weakness& other) {
      return std::ranges::contains(other.traits, doubtful.traits.front());
    };
    if (std::ranges::none_of(found, tells_it)) found.push_back(doubtful);
  }
  std::ranges::move(weak_clusters(matches, samples, classes, looks, search.pool, judge),
                    std::back_inserter(found));
  std::ranges::stable_sort(found, std::greater(), precedence);
  return found;
}

void to_json(Json& json, const Weakness& weakness) {
  json = {{"kind", to_string(weakness.kind)},   {"value", weakness.value},       {"words", weakness.words},
          {"images", weakness.images.size()},   {"objects", weakness.objects},   {"AP", weakness.ap_inside},
          {"AP_rest", weakness.ap_rest},        {"at_stake", weakness.at_stake}, {"p", weakness.p_value},
          {"significant", weakness.significant}};
  for (const Trait& trait : weakness.traits) {
    Json& named = json["traits"].emplace_back(Json{{"kind", to_string(trait.kind)}, {"value", trait.value}});
    if (trait.kind == WeaknessKind::tag) named["column"] = trait.column;
  }
}

}  // namespace blindspot
