#include "pipeline/outpaint/steering.h"

#include "metrics/mistakes.h"
#include "pipeline/budget.h"
#include "pipeline/rendering.h"
#include "pipeline/score.h"

namespace blindspot {
namespace {

/// What a class's weight is multiplied by, if all its objects are taken for others, or if it is proven weak.
constexpr double kConfusedBoost = 4, kWeakBoost = 2;
constexpr double kAimedShare = 0.5;
constexpr double kRivalChance = 0.5;

struct ClassAims {
  std::vector<double> weights;
  std::vector<std::vector<double>> taken_for;  ///< How often each class is taken for each that has seeds.
  std::vector<std::string> words;
};

ClassAims aim_at_classes(const Stock& stock, const Findings& findings,
                         const std::vector<std::string>& classes) {
  const std::size_t count = classes.size();
  ClassAims aims{
      std::vector<double>(count), {count, std::vector<double>(count)}, {count, "rare and confused classes"}};
  std::vector<double> objects(count, 1), confused(count);
  for (const auto& [labels, times] : find_mistakes(findings.val, findings.predictions).confusion) {
    const auto [predicted, truth] = labels;
    if (truth == kBackground) continue;
    objects[truth] += times;
    if (predicted == kBackground || predicted == truth) continue;
    confused[truth] += times;
    if (!stock.donors.of(predicted).empty()) aims.taken_for[truth][predicted] = times;
  }
  for (std::size_t label = 0; label < count; ++label) {
    if (const std::size_t seeds = stock.donors.of(label).size())
      aims.weights[label] =
          std::lerp(1, kConfusedBoost, confused[label] / objects[label]) / std::sqrt(std::sqrt(seeds));
  }
  for (const Weakness& weakness : findings.weaknesses) {
    if (weakness.kind != WeaknessKind::category || !weakness.significant) continue;
    const std::size_t label = std::ranges::find(classes, weakness.value) - classes.begin();
    aims.weights.at(label) *= kWeakBoost;
    aims.words[label] = weakness.words;
  }
  return aims;
}

/// Gives the wish the size or place of a weakness, if that is one.
bool aim(Wish& wish, const Weakness& weakness) {
  using Size = Addition::Size;
  using enum Addition::Place;
  static const std::map<std::string, Addition::Place> kPlaces{
      {"left", left}, {"right", right}, {"top", top}, {"bottom", bottom}, {"centre", centre}};
  if (weakness.kind == WeaknessKind::place) wish.place = kPlaces.at(weakness.value);
  if (weakness.kind == WeaknessKind::size && weakness.value != "medium")
    wish.size = weakness.value == "small" ? Size::small : Size::large;
  return wish.place != any || wish.size != Size::any;
}

std::string light_of(const Order& order, const std::vector<std::string>& classes, Random& random) {
  Scene scene = parse_prompt(order.prompt, classes);
  scene.additions.clear();
  std::erase_if(scene.conditions, [](const auto& entry) { return changes_layout(entry.first); });
  return scene.conditions.empty() ? "" : describe(scene, classes, random);
}

}  // namespace

std::vector<Brief> steer(const Stock& stock, const Findings& findings, std::span<const Order> orders,
                         const std::vector<std::string>& classes) {
  const ClassAims aims = aim_at_classes(stock, findings, classes);
  std::vector<double> stakes;
  for (const Weakness& weakness : findings.weaknesses) {
    Wish trial;
    stakes.push_back(
        aim(trial, weakness) ? weakness.at_stake.value * (weakness.significant ? 1 : kUnprovenWeight) : 0);
  }
  const auto any = [](const auto& weights) {
    return std::ranges::any_of(weights, [](double w) { return w > 0; });
  };

  std::vector<Brief> briefs;
  for (const Order& order : orders) {
    Random random(derive_seed(order.seed, "steer"));
    const std::size_t label = random.weighted(aims.weights);
    Brief brief{{{&random.pick(stock.donors.of(label))}},
                order.seed,
                light_of(order, classes, random),
                aims.words[label]};
    if (any(stakes) && random.chance(kAimedShare)) {
      const Weakness& weakness = findings.weaknesses[random.weighted(stakes)];
      aim(brief.wishes[0], weakness);
      brief.weakness = weakness.words;
    }
    if (any(aims.taken_for[label]) && stock.most_objects > 1 && random.chance(kRivalChance))
      brief.wishes.push_back({&random.pick(stock.donors.of(random.weighted(aims.taken_for[label])))});
    stock.add_company(brief.wishes, random);
    briefs.push_back(std::move(brief));
  }
  return briefs;
}

std::vector<Candidate> outpaint_share(const Setting& setting, const Budget& budget, const Trained& scorer,
                                      std::span<const Order> orders, int round) {
  const auto& [run, material, plan, makers, options, classes] = setting;
  orders = orders.first(std::lround(options.outpaint_share * orders.size()));
  if (orders.empty()) return {};
  const StudioOptions chosen{.painter = {options.inpainter},
                             .mirror = options.training.recipe.mirror,
                             .conditions = render_options(material.sources, options)};
  Studio studio(run, material.sources, classes, chosen);
  const auto stock = studio.stock(material.sources);
  if (stock->seed_count() == 0) {
    run.progress.warn(fmt::format("nothing is outpainted, since {}", kNoSeeds));
    return {};
  }
  std::vector<Weakness> weaknesses;
  std::ranges::transform(budget.targets, std::back_inserter(weaknesses), &Target::weakness);
  const Predictions predictions = predict_split(run, scorer, material.dataset.val);
  const Findings findings{material.dataset.val, predictions, weaknesses};
  std::vector<Candidate> candidates = studio.make(*stock, steer(*stock, findings, orders, classes));
  for (Candidate& candidate : candidates) candidate.round = round;
  return candidates;
}

}  // namespace blindspot
