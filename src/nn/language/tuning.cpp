#include "nn/language/tuning.h"

#include <torch/utils.h>

#include <numeric>

#include "core/error.h"
#include "core/random.h"
#include "core/team.h"
#include "nn/gradient_sum.h"
#include "nn/optimiser.h"

namespace blindspot::nn {
namespace {

/// Uniform within 1 / sqrt(inputs), as PEFT starts it.
Tensor random_down(int rank, const Tensor& weight, Random& random) {
  const double bound = 1 / std::sqrt(weight.size(1));
  std::vector<float> values(rank * weight.size(1));
  for (float& value : values) value = random.uniform(-bound, bound);
  return torch::tensor(values).view({rank, -1}).to(weight.device());
}

/// This rank's part of a step.
struct TuningStep {
  std::optional<ScoringBatch> batch;
  double share = 0;  ///< Of the step's pairs, or of its choices of a token.
  Tensor reference;  ///< DPO's log-probabilities before any tuning.
};

/// Does once all that no epoch changes.
std::vector<TuningStep> prepare(const Decoder& decoder, const Adapter& adapter,
                                std::span<const Example> examples, const TuningPlan& plan,
                                Progress& progress) {
  const torch::NoGradGuard no_gradients;
  const std::size_t count = (examples.size() + plan.batch - 1) / plan.batch;
  std::vector<TuningStep> steps;
  for (std::size_t left = count; left > 0; --left) {
    const std::size_t size = examples.size() / left;
    const Portion part = team().part_of(size);
    TuningStep& step = steps.emplace_back();
    if (part.count > 0) {
      step.batch.emplace(decoder, examples.subspan(part.first, part.count), adapter.first_layer());
      if (plan.dpo_beta) step.reference = step.batch->log_probabilities(adapter);
      step.share = plan.dpo_beta ? part.count : step.batch->choices();
    }
    step.share /= team().sum(step.share);
    examples = examples.subspan(size);
    progress.advance("Reading the examples", steps.size(), count);
  }
  return steps;
}

Tensor loss_of(const TuningStep& step, const Adapter& adapter, const TuningPlan& plan) {
  if (step.share == 0) return torch::zeros({});
  const Tensor policy = step.batch->log_probabilities(adapter);
  return step.share * (plan.dpo_beta ? dpo_loss(policy, step.reference, *plan.dpo_beta)
                                     : -policy.sum() / step.batch->choices());
}

}  // namespace

Adapter new_adapter(const Decoder& decoder, const std::vector<std::string>& projections, int layers, int rank,
                    double scale, std::uint64_t seed) {
  Random random(seed);
  Adapter adapter = {.scale = scale};
  for (int layer = std::max(0, decoder.config().layers - layers); layer < decoder.config().layers; ++layer) {
    const auto& weights = decoder.projections(layer);
    for (const std::string& name : projections) {
      const auto found =
          std::ranges::find_if(weights, [&](const auto& entry) { return entry.first.ends_with('.' + name); });
      if (found == weights.end()) throw UsageError("the model has no projection called {}", name);
      const Tensor down = random_down(rank, found->second, random);
      adapter.updates[{layer, found->first}] = {down, down.new_zeros({found->second.size(0), rank})};
    }
  }
  if (adapter.updates.empty()) throw UsageError("an adapter needs at least one layer and one projection");
  return adapter;
}

std::vector<std::vector<double>> tune_adapter(const Decoder& decoder, Adapter& adapter,
                                              std::vector<Example> examples, const TuningPlan& plan,
                                              Progress& progress) {
  Random random(plan.seed);
  random.shuffle(examples);
  const std::vector<TuningStep> steps = prepare(decoder, adapter, examples, plan, progress);

  const std::vector<Tensor> parameters = adapter.trainable();
  AdamW optimiser({{.parameters = parameters}});
  GradientSum gradients(parameters);

  std::vector<std::size_t> order(steps.size());
  std::iota(order.begin(), order.end(), 0);
  const std::size_t total = plan.epochs * steps.size();
  std::size_t done = 0;
  std::vector<std::vector<double>> losses(plan.epochs);
  for (std::vector<double>& epoch : losses) {
    random.shuffle(order);
    for (const std::size_t index : order) {
      const Tensor loss = loss_of(steps[index], adapter, plan);
      if (!std::isfinite(epoch.emplace_back(team().sum(loss.item<double>())))) {
        throw Error("tuning diverged at step {}; lower the learning rate", done + 1);
      }
      gradients.backward(loss);
      optimiser.step(plan.learning_rate * (total - done) / total);
      progress.advance("Tuning the rephraser", ++done, total);
    }
  }
  return losses;
}

}  // namespace blindspot::nn
