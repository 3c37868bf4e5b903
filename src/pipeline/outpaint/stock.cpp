#include "pipeline/outpaint/stock.h"

#include "core/hash.h"
#include "pipeline/run.h"
#include "render/canvas.h"

namespace blindspot {
namespace {

constexpr int kCanvasSide = 512;
constexpr int kMaxPhotoSide = 4096;
/// What `render` keeps of a small object, in pixels, if the photos have as many.
constexpr double kKeptObjectSide = 20;
constexpr int kMostUsualObjects = 30;

int objects_for(std::span<const Sample> real, const StudioOptions& options) {
  double objects = 0;
  for (const Sample& sample : real) objects += sample.objects.size();
  // A draw is half of the most, on average. More objects than real images have cost AP on those.
  const int as_real = std::clamp<int>(2 * objects / real.size() - 1, 1, kMostUsualObjects);
  return options.objects.value_or(options.paints() ? kUsualObjects : as_real);
}

DonorRules rules_for(const Layout& layout, const StudioOptions& options, Segmenter* segmenter) {
  return {.per_class = SIZE_MAX,
          .min_side = options.min_size.value_or(options.paints() ? 32 : DonorRules().min_side),
          .buffer = options.paints() ? kBuffer : 0,
          .fine = options.paints() || layout.close_ups(),
          .segmenter = segmenter};
}

/// Photos are read no larger than their objects are needed, which for a painter is half of the canvas.
int photo_side(const Layout& layout, const StudioOptions& options, int side) {
  const double needed = options.paints() ? 0.5 * side / std::max(layout.median_size, 0.01) : 0;
  return std::clamp<double>(needed, 1.25 * side, std::max(kMaxPhotoSide, 2 * side));
}

/// An object that was put on the left must stay there.
RenderOptions unmirrored(RenderOptions options) {
  options.mirror = false;
  return options;
}

}  // namespace

Stock::Stock(std::span<const Sample> real, const std::vector<std::string>& classes,
             const StudioOptions& options, int side, std::span<const Sample> backgrounds,
             Segmenter* segmenter)
    : most_objects(objects_for(real, options)),
      domain(find_domain(classes, options.conditions.preset)),
      layout(find_layout(real)),
      donors(real, classes.size(), photo_side(layout, options, side), rules_for(layout, options, segmenter)),
      scenery(backgrounds.empty() ? real : backgrounds),
      compositor{donors, layout, domain, options.mirror, options.recolour},
      renderer(real, classes, unmirrored(options.conditions)) {
  fingerprint = digest(renderer.fingerprint() + blindspot::fingerprint(backgrounds));
}

std::size_t Stock::seed_count() const {
  std::size_t count = 0;
  for (std::size_t label = 0; label < domain.classes.size(); ++label) count += donors.of(label).size();
  return count;
}

std::vector<const Sample*> Stock::seeds(std::uint64_t seed) const {
  Random random(seed);
  std::vector<std::pair<double, const Sample*>> turns;
  for (std::size_t label = 0; label < domain.classes.size(); ++label) {
    std::vector<const Sample*> own;
    for (const Sample& donor : donors.of(label)) own.push_back(&donor);
    random.shuffle(own);
    for (std::size_t i = 0; i < own.size(); ++i) turns.emplace_back(i + random.uniform(), own[i]);
  }
  std::ranges::stable_sort(turns, {}, [](const auto& turn) { return turn.first; });
  const auto in_turn = turns | std::views::values;
  return {in_turn.begin(), in_turn.end()};
}

void Stock::add_company(std::vector<Wish>& wishes, Random& random) const {
  std::vector<double> weights(domain.classes.size());
  for (std::size_t label = 0; label < weights.size(); ++label)
    weights[label] = std::sqrt(donors.of(label).size());
  for (const std::size_t count = 1 + random.index(most_objects); wishes.size() < count;)
    wishes.push_back({&random.pick(donors.of(random.weighted(weights)))});
}

int side_for(std::span<const Sample> real, const StudioOptions& options) {
  if (options.side || options.paints()) return options.side.value_or(kCanvasSide);
  int longest = 0;
  for (const Sample& sample : real) longest = std::max({longest, sample.width, sample.height});
  const double needed = kKeptObjectSide / std::max(find_layout(real).small_size, 1e-3);
  return std::min<int>(
      longest, std::clamp<double>(needed, kCanvasSide, std::max(kCanvasSide, options.conditions.max_side)));
}

}  // namespace blindspot
