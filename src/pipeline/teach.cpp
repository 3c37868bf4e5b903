#include "pipeline/teach.h"

#include "pipeline/reward.h"
#include "pipeline/score.h"
#include "text/templates.h"

namespace blindspot {
namespace {

constexpr std::size_t kWarmUpCaptions = 48;

/// Another time of day, weather or lens always raises the loss. Left to the model, one of them would take
/// over the mix that validation asked for.
const std::set kSetByValidation{Condition::night, Condition::dusk, Condition::rain,   Condition::wet_road,
                                Condition::fog,   Condition::snow, Condition::fisheye};

/// Under this reward the pairs agree so well that the usual beta would leave little but the strongest words.
constexpr double kLearnableBeta = 2.5;

RephraserOptions rephraser_options(const Setting& setting) {
  const GrowOptions& options = setting.options;
  const ConditionChoice& conditions = setting.makers.conditions;
  RephraserOptions chosen{
      .model = options.rephraser,
      .instruction = fill_instruction(Template(options.instruction), options.domain, setting.classes),
      .free = options.free_words};
  if (conditions.suitable.contains(Condition::crowded)) chosen.classes = setting.classes;
  for (const Condition condition : conditions.suitable) {
    if (!kSetByValidation.contains(condition)) chosen.conditions.emplace_back(to_string(condition));
  }
  return chosen;
}

TuneOptions tuning_options(const GrowOptions& options) {
  TuneOptions tuning = options.tuning;
  tuning.seed = derive_seed(options.seed, "rephraser");
  if (!tuning.beta && options.reward == Reward::learnable) tuning.beta = kLearnableBeta;
  return tuning;
}

/// Gives each request that got no valid rewrite an empty one, which leaves its order as it was.
Rewrites one_each(Rewrites rewrites) {
  for (std::vector<std::string>& prompts : rewrites.prompts) prompts.resize(1);
  return rewrites;
}

}  // namespace

Order reworded(Order order, const std::string& rewrite, const std::vector<std::string>& classes) {
  if (rewrite.empty()) return order;
  const Scene said = parse_prompt(rewrite, classes);
  Scene rest = parse_prompt(order.prompt, classes);
  std::erase_if(rest.conditions, [&](const auto& entry) { return said.conditions.contains(entry.first); });
  std::erase_if(rest.additions, [&](const Addition& addition) {
    return std::ranges::contains(said.additions, addition.label, &Addition::label);
  });
  Random random(order.seed);
  order.prompt = rest == Scene{} ? rewrite : rewrite + ' ' + describe(rest, classes, random);
  return order;
}

Teacher::Teacher(const Setting& setting)
    : setting_(setting),
      captions_(setting),
      rephraser_(setting.run, rephraser_options(setting), tuning_options(setting.options)) {}

void Teacher::practise(const Budget& budget) {
  const auto& [run, material, plan, makers, options, classes] = setting_;
  practice_ = write_orders(budget, material.unseen, classes, makers.conditions.suitable, practice_count(plan),
                           derive_seed(options.seed, "practice"));
  const std::vector<RewriteRequest> requests = captions_.requests_for(practice_);
  RewriteOptions drawing{.count = kRewritesPerCaption};
  if (options.free_words) {
    // A model that can follow an instruction needs no warm-up, which would teach it the renderer's phrases.
    untuned_ = rephraser_.no_adapter();
    drawing.list_instruction =
        fill_instruction(Template("candidates"), options.domain, classes, drawing.count);
  } else {
    untuned_ = rephraser_.warm_up(std::span(requests).first(std::min(kWarmUpCaptions, requests.size())));
  }
  attempts_ = rephraser_.rewrite(requests, untuned_, drawing);
  if (options.painting.is_on()) rephraser_.unload();
}

std::vector<Candidate> Teacher::try_out(std::span<const Order> orders, const Rewrites& rewrites,
                                        const Trained& scorer) const {
  std::vector<Order> worded;
  for (std::size_t i = 0; i < orders.size(); ++i) {
    for (const std::string& words : rewrites.prompts[i])
      worded.push_back(reworded(orders[i], words, setting_.classes));
  }
  const Makers& makers = setting_.makers;
  std::vector<Candidate> candidates = generate(setting_.run, worded, makers.generator, makers.gate, 0);
  score_candidates(setting_.run, scorer, candidates);
  return candidates;
}

std::vector<PreferencePair> Teacher::make_pairs(const Trained& scorer) {
  const std::vector<RewriteRequest> requests = captions_.requests_for(practice_);
  const std::vector<Candidate> images = try_out(practice_, attempts_, scorer);
  auto image = images.begin();
  std::vector<PreferencePair> pairs;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    std::vector<Attempt> attempts;
    for (const std::string& words : attempts_.prompts[i])
      attempts.push_back({words, reward_of(*image++, setting_.options.reward)});
    if (const auto pair = pair_from(requests[i], attempts)) pairs.push_back(*pair);
  }
  return pairs;
}

void Teacher::reword_untuned(std::vector<Order>& orders) {
  const Rewrites rewrites =
      one_each(rephraser_.rewrite(captions_.requests_for(orders), rephraser_.no_adapter(), {.count = 1}));
  setting_.run.progress.say(fmt::format("A server cannot be tuned. {} of its {} rewrites were valid.",
                                        rewrites.drawn - rewrites.invalid, rewrites.drawn));
  for (std::size_t i = 0; i < orders.size(); ++i)
    orders[i] = reworded(orders[i], rewrites.prompts[i].front(), setting_.classes);
}

Lesson Teacher::teach(const Budget& budget, const Trained& scorer, std::vector<Order>& orders) {
  if (practice_.empty()) practise(budget);
  const std::vector<PreferencePair> pairs = make_pairs(scorer);
  const StoredRephraser::Adapter tuned = pairs.empty() ? untuned_ : rephraser_.tune(pairs, untuned_);

  const std::vector<RewriteRequest> requests = captions_.requests_for(orders);
  const auto compared = std::span(orders).first(std::min(practice_.size(), orders.size()));
  const Rewrites before =
      one_each(rephraser_.rewrite(std::span(requests).first(compared.size()), untuned_, {.count = 1}));
  const Rewrites after = one_each(rephraser_.rewrite(requests, tuned, {.count = 1}));
  rephraser_.unload();

  Lesson lesson =
      compare(try_out(compared, before, scorer), try_out(compared, after, scorer), setting_.options.reward);
  lesson.pairs = pairs.size();
  lesson.valid = 1 - 1.0 * after.invalid / after.drawn;
  lesson.words = shifted_words(
      before, {.prompts = {after.prompts.begin(), after.prompts.begin() + std::ssize(compared)}});
  setting_.run.progress.say(
      fmt::format("Tuned the rephraser on {} pairs: mean edge-ness went from {:.2f} to {:.2f}.", lesson.pairs,
                  lesson.untuned, lesson.tuned));
  for (std::size_t i = 0; i < orders.size(); ++i)
    orders[i] = reworded(orders[i], after.prompts[i].front(), setting_.classes);
  return lesson;
}

}  // namespace blindspot
