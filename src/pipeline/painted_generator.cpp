#include "pipeline/painted_generator.h"

#include "core/duration.h"
#include "core/random.h"
#include "pipeline/labeller.h"
#include "pipeline/paintings.h"

namespace blindspot {
namespace {

/// An edit is broken if the labeller finds less than this share of what it would in a real image.
constexpr double kLeastFoundAgain = 0.5;

class PaintedGenerator : public Generator {
 public:
  PaintedGenerator(Paintings paintings, Labeller labeller)
      : paintings_(std::move(paintings)), labeller_(std::move(labeller)) {}

  std::string name() const override { return paintings_.name(); }
  std::string fingerprint() const override { return paintings_.fingerprint() + labeller_.fingerprint(); }

  void prepare(std::span<const Commission> commissions) const override {
    const std::vector<Sample> paintings = paintings_.paint(commissions);
    found_.clear();
    for (std::size_t i = 0; auto& boxes : labeller_.detect(paintings))
      found_[paintings[i++].digest] = std::move(boxes);
  }

  Generated generate(const Sample& source, const std::string& prompt, std::uint64_t seed) const override {
    const Sample painting = paintings_.sample_for({&source, prompt, seed});
    const Thresholds& thresholds = labeller_.thresholds();
    const auto [objects, confirmed, lost] = relabel(painting.objects, found_.at(painting.digest), thresholds);

    Generated made{{read_image(painting.image), objects}};
    const auto has_label = [](const auto& some) { return !std::ranges::all_of(some, &Object::ignore); };
    if (confirmed < kLeastFoundAgain * thresholds.overall.recall * (confirmed + lost)) {
      made.defect =
          fmt::format("the labeller finds {} of its source's {} objects", confirmed, confirmed + lost);
    } else if (has_label(source.objects) && !has_label(objects)) {
      // Far more often the labeller has missed them than the painter has left them out.
      made.defect = "the labeller is sure of no object in it";
    }
    return made;
  }

 private:
  Paintings paintings_;
  Labeller labeller_;
  mutable std::map<std::string, std::vector<Detection>> found_;  ///< In each painting that was prepared.
};

/// The labeller must see more than the detector that it is to teach, so it trains longer, and on bad light.
fs::path train_labeller(const Run& run, const Dataset& dataset, std::span<const Sample> sources,
                        const Plan& plan, const GrowOptions& options) {
  TrainJob job{.name = "labeller",
               .recipe = plan.recipe,
               .classes = dataset.class_names(),
               .train = sources,
               .steps = labeller_steps(plan, options),
               .seed = derive_seed(options.seed, "labeller")};
  job.recipe.heavy_jitter = 0.5;
  if (const std::string& model = options.painting.labeller.model; model.empty()) {
    job.start = options.training.weights;
  } else {
    job.recipe.model = model;
  }
  return train_stage(run, job).file;
}

}  // namespace

int labeller_steps(const Plan& plan, const GrowOptions& options) {
  const std::string& model = options.painting.labeller.model;
  const bool is_shape = model.find_first_of("/.") == std::string::npos && !fs::exists(model);
  return options.painting.is_on() && is_shape ? 2 * plan.steps : 0;
}

std::vector<std::string> describe_painting(const Plan& plan, const Cost& cost, const GrowOptions& options) {
  constexpr double kDay = 24 * 3600;
  if (!options.painting.is_on()) return {};
  const int steps = labeller_steps(plan, options);
  std::vector<std::string> lines{fmt::format(
      "Painting:  {} an image, labelled by {}", format_duration(std::max(1.0, plan.seconds_per_painting)),
      steps > 0 ? fmt::format("a detector that is first trained for {} steps", steps)
                : options.painting.labeller.model + ", whose time comes on top")};
  if (cost.seconds >= kDay) {
    lines.push_back(fmt::format(
        "This run would take {:.1f} days. Use a GPU or a server with one, a lower --count, or --time.",
        cost.seconds / kDay));
  }
  return lines;
}

std::unique_ptr<Generator> painted_generator(const Run& run, const Dataset& dataset,
                                             std::span<const Sample> sources, const Plan& plan,
                                             const GrowOptions& options) {
  if (!options.painting.is_on()) return nullptr;
  Paintings paintings(run, options, dataset.class_names());
  LabellerOptions chosen = options.painting.labeller;
  if (labeller_steps(plan, options) > 0) chosen.model = train_labeller(run, dataset, sources, plan, options);
  Labeller labeller(run, chosen, dataset.class_names(), dataset.val);
  const OperatingPoint& quality = labeller.thresholds().overall;
  run.progress.say(fmt::format("On validation, the labeller has a precision of {:.2f} at a recall of {:.2f}.",
                               quality.precision, quality.recall));
  return std::make_unique<PaintedGenerator>(std::move(paintings), std::move(labeller));
}

}  // namespace blindspot
