#include "pipeline/gates/gate.h"

#include "core/error.h"
#include "core/parallel.h"
#include "dataset/image_header.h"
#include "pipeline/outpaint/photos.h"

namespace blindspot {
namespace {

constexpr std::size_t kGateBatch = 16;

/// With all its images in `train`.
Dataset read_any(const fs::path& data, Progress& progress) {
  Dataset dataset = read_if_labelled(data, progress).value_or(Dataset());
  if (dataset.classes.empty()) {
    for (const fs::path& image : list_images(data)) dataset.train.push_back({image});
  }
  for (auto* split : {&dataset.val, &dataset.test})
    std::ranges::move(*split, std::back_inserter(dataset.train));
  return dataset;
}

}  // namespace

GateSummary gate(const fs::path& data, const std::optional<fs::path>& real_data, const GateOptions& options,
                 Models& models, Progress& progress) {
  const Dataset dataset = read_any(data, progress);
  const Dataset real = real_data ? read_any(*real_data, progress) : Dataset();
  const std::vector<Sample>& samples = dataset.train;

  Standard standard{
      .usual_gates = {"blank", "tiled", "brisque"}, .classes = dataset.class_names(), .real = real.train};
  if (!dataset.classes.empty()) {
    standard.usual_gates.insert(standard.usual_gates.end(), {"damage", "objects"});
  } else if (!options.expect &&
             (!options.classes.empty() || std::ranges::contains(options.gates, "objects"))) {
    throw UsageError("{} has no labels, so say with --expect how many objects each image should show",
                     data.string());
  }
  if (real_data) {
    standard.usual_gates.emplace_back("distance");
    const ImageHeader first = read_image_header(samples.front().image);
    standard.side = std::max(first.width, first.height);
  }
  Inspector inspector(options, standard, models, progress);

  GateSummary summary{.skipped = inspector.skipped()};
  for (std::size_t first = 0; first < samples.size(); first += kGateBatch) {
    std::vector<Exhibit> exhibits(std::min(kGateBatch, samples.size() - first));
    parallel_for(exhibits.size(), [&](std::size_t i) {
      exhibits[i].picture = {read_image(samples[first + i].image), samples[first + i].objects};
    });
    inspector.judge(exhibits);
    for (std::size_t i = 0; i < exhibits.size(); ++i)
      summary.images.push_back({samples[first + i].image, std::move(exhibits[i].judgement)});
    progress.advance("Judging images", summary.images.size(), samples.size());
  }
  return summary;
}

}  // namespace blindspot
