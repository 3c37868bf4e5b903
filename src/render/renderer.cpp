#include "render/renderer.h"

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/json.h"
#include "render/camera.h"
#include "render/composite.h"
#include "render/illumination.h"
#include "render/occlusion.h"
#include "render/weather.h"

namespace blindspot {
namespace {

using enum Condition;

/// Raise it with any change to what is drawn.
constexpr int kVersion = 4;

/// A scene with what its words left open filled in, and what is forbidden taken out.
struct Recipe {
  std::map<Condition, double> amounts;  ///< From 0 to 1.
  std::set<Condition> barred;
  std::vector<Addition> additions;

  bool has(Condition condition) const { return amounts.contains(condition); }
  bool allows(Condition condition) const { return !barred.contains(condition); }
  double operator[](Condition condition) const { return amounts.at(condition); }
};

Recipe make_recipe(Scene scene, const std::set<Condition>& forbidden, Random& random) {
  constexpr std::array<Range, 4> kAmounts{{{0.1, 1}, {0.1, 0.35}, {0.35, 0.65}, {0.65, 1}}};  // By Strength.
  Recipe recipe{.barred = std::move(scene.excluded)};
  recipe.barred.insert_range(forbidden);
  if (!forbidden.contains(crowded)) recipe.additions = std::move(scene.additions);
  for (const auto& [condition, strength] : scene.conditions) {
    if (recipe.allows(condition))
      recipe.amounts[condition] = kAmounts.at(static_cast<std::size_t>(strength)).draw(random);
  }
  if (recipe.has(rain) && recipe.allows(wet_road)) recipe.amounts.try_emplace(wet_road, recipe[rain]);
  if (recipe.has(night)) recipe.amounts.erase(dusk);
  if (recipe.has(far)) recipe.amounts.erase(close);
  return recipe;
}

/// Changes the viewpoint and what stands in the scene. Returns the donors' names.
std::vector<std::string> arrange(Frame& frame, const Recipe& recipe, const Compositor& compositor,
                                 Random& random) {
  std::vector<Addition> additions = recipe.additions;
  if (recipe.has(crowded))
    std::ranges::copy(compositor.crowd(recipe[crowded], random), std::back_inserter(additions));

  if (compositor.may_mirror && random.chance(0.5)) mirror(frame);
  if (recipe.has(far)) {
    zoom_out(frame, std::lerp(0.85, 0.45, recipe[far]), {random.uniform(), random.uniform()});
  } else if (recipe.has(close)) {
    zoom_in(frame, 1.15 + 0.85 * recipe[close], random);
  } else if (!additions.empty() && compositor.needs_room() && recipe.allows(far)) {
    zoom_out(frame, random.uniform(0.6, 0.8), {random.chance(0.5) ? 0.0 : 1.0, random.uniform()});
  }
  std::vector<std::string> donors = compositor.add(frame, additions, random);
  if (recipe.has(hidden)) hide_objects(frame.picture, recipe[hidden], random);
  return donors;
}

/// Surfaces first, then the light on them, then the air, then the lens.
void change_conditions(Stage& stage, const Recipe& recipe) {
  constexpr std::array<std::pair<Condition, void (*)(Stage&, double)>, 10> kSteps{{{wet_road, wet_ground},
                                                                                   {snow, whiten_ground},
                                                                                   {dusk, make_dusk},
                                                                                   {night, make_night},
                                                                                   {fog, add_fog},
                                                                                   {rain, add_rain},
                                                                                   {snow, add_snow},
                                                                                   {glare, add_glare},
                                                                                   {tint, add_tint},
                                                                                   {blur, add_blur}}};
  for (const auto& [condition, step] : kSteps) {
    if (recipe.has(condition)) step(stage, recipe[condition]);
  }
  if (recipe.has(night) && recipe.allows(blur) && stage.random.chance(0.5)) add_motion(stage);
}

Camera choose_camera(const Recipe& recipe, const Stage& stage) {
  Random& random = stage.random;
  const bool dark = recipe.has(night);
  Camera camera{.smears = dark && recipe.allows(blur) && !recipe.has(noise) && random.chance(0.75),
                .processes = dark || recipe.has(rain),
                .wide_range = dark && stage.domain.outdoors && random.chance(0.65),
                .monochrome = dark && stage.may_recolour && stage.domain.outdoors && random.chance(0.06)};
  if (recipe.has(noise)) {
    camera.noise = recipe[noise];
  } else if (recipe.allows(noise) && (dark || recipe.has(dusk) || recipe.has(fog))) {
    camera.noise = random.log_uniform(0.02, dark ? 0.35 : 0.12);
  }
  return camera;
}

std::uint64_t hash_labels(std::span<const Sample> samples) {
  std::uint64_t hash = 0;
  const auto add = [&](const auto& values) {
    hash =
        stable_hash({reinterpret_cast<const char*>(values.data()), values.size() * sizeof values[0]}, hash);
  };
  for (const Sample& sample : samples) {
    add(sample.name);
    add(sample.digest);
    add(std::array{sample.width, sample.height});
    for (const Object& object : sample.objects) {
      add(std::array{object.box});
      add(std::array<int, 2>{object.label, object.ignore});
      for (const auto& polygon : object.polygons) add(polygon);
    }
  }
  return hash;
}

}  // namespace

struct Renderer::Knowledge {
  Knowledge(std::span<const Sample> train, std::vector<std::string> names, RenderOptions chosen)
      : class_names(std::move(names)),
        options(std::move(chosen)),
        domain(find_domain(class_names, options.preset)),
        layout(find_layout(train)),
        donors(train, class_names.size(), options.max_side),
        labels_hash(hash_labels(train)) {}

  std::vector<std::string> class_names;
  RenderOptions options;
  Domain domain;
  Layout layout;
  Donors donors;
  std::uint64_t labels_hash;
};

Renderer::Renderer(std::span<const Sample> train, std::vector<std::string> class_names,
                   RenderOptions options) {
  if (options.max_side < 32)
    throw UsageError("the longest side to render must be 32 or more, not {}", options.max_side);
  known_ = std::make_unique<const Knowledge>(train, std::move(class_names), std::move(options));
}

Renderer::~Renderer() = default;

std::string Renderer::fingerprint() const {
  const RenderOptions& options = known_->options;
  std::string forbidden;
  for (const Condition condition : options.forbidden) forbidden += to_string(condition);
  return digest(fmt::format("render {} {} {} {} {} {} {} {}", kVersion, known_->labels_hash,
                            known_->domain.digest, known_->class_names, forbidden, options.mirror,
                            options.recolour, options.max_side) +
                (real_tones_.empty() ? "" : Json(real_tones_).dump()));
}

std::vector<Condition> Renderer::suitable_conditions() const {
  const std::set<Condition> only_outdoors{night, rain, wet_road, fog, snow, glare, fisheye};
  // Among close-ups these would teach a size of object that the data lacks.
  const std::set<Condition> shrinking{crowded, far};
  std::vector<Condition> suitable;
  std::ranges::copy_if(kConditions, std::back_inserter(suitable), [&](Condition condition) {
    return !known_->options.forbidden.contains(condition) &&
           (known_->domain.outdoors || !only_outdoors.contains(condition)) &&
           (!known_->layout.close_ups() || !shrinking.contains(condition));
  });
  return suitable;
}

Generated Renderer::generate(const Sample& source, const std::string& prompt, std::uint64_t seed) const {
  Generated made = redraw(load_picture(source, known_->options.max_side), prompt, seed);
  std::erase(made.donors, source.name);
  return made;
}

Generated Renderer::redraw(Picture picture, const std::string& prompt, std::uint64_t seed) const {
  const auto& [class_names, options, domain, layout, donors, labels_hash] = *known_;
  Random random(derive_seed(seed, "render"));
  const Recipe recipe = make_recipe(parse_prompt(prompt, class_names), options.forbidden, random);
  const bool recolour = options.recolour && recipe.allows(tint);

  Frame frame(std::move(picture));
  Generated made;
  made.donors = arrange(frame, recipe,
                        {donors, layout, domain, options.mirror, recolour, recipe.allows(hidden)}, random);
  made.plain = frame.picture.pixels;
  made.picture.objects = frame.picture.objects;

  Stage stage{.light = to_linear(made.plain),
              .objects = frame.picture.objects,
              .domain = domain,
              .random = random,
              .may_recolour = recolour,
              .small_size = layout.small_size * std::sqrt(frame.source.area())};
  if (layout.horizon) stage.horizon = frame.locate({0, *layout.horizon}).y;
  if (layout.vanishing_x) stage.vanishing_point = frame.locate({*layout.vanishing_x, *layout.horizon});
  change_conditions(stage, recipe);
  if (recipe.has(fisheye)) {
    const Fisheye lens(stage.size(), 0.2 + 0.8 * recipe[fisheye]);
    stage.light = lens.bend(stage.light);
    made.plain = lens.bend(made.plain);
    lens.bend(made.picture.objects);
  }
  made.picture.pixels = develop(stage, choose_camera(recipe, stage));
  for (const auto& [condition, tones] : real_tones_) {
    if (!recipe.has(condition) || random.chance(0.5)) continue;
    const Tones& wanted = random.pick(tones);
    match_tones(made.picture.pixels, wanted, random.uniform(0.5, 1), recolour);
  }
  return made;
}

}  // namespace blindspot
