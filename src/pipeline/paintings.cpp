#include "pipeline/paintings.h"

#include <chrono>
#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "core/hash.h"
#include "pipeline/paint.h"
#include "text/caption.h"

namespace blindspot {
namespace {

/// Raise it when the same commission comes to give another request.
constexpr int kPaintingVersion = 1;
/// Diffusion models make nonsense of less.
constexpr int kUsualMinPaintSide = 512;
/// After a first image that took this long, loading counts for little, and more would try the user's
/// patience.
constexpr double kSecondsOfASlowImage = 120;

cv::Size size_for(const Sample& source, const PaintingOptions& options) {
  const int own = std::max(source.width, source.height);
  const double scale =
      1.0 * options.size.value_or(std::clamp(own, kUsualMinPaintSide, kUsualMaxPaintSide)) / own;
  return {std::max(1, cvRound(scale * source.width)), std::max(1, cvRound(scale * source.height))};
}

PaintRequest request_for(const Commission& commission, const GrowOptions& options,
                         const std::vector<std::string>& classes) {
  const Sample& source = *commission.source;
  Progress silent;
  // The painter is told what the source shows, but not its light, which the prompt is there to change.
  const std::string caption = caption_samples({&source, 1}, classes, {options.domain}, silent).front();
  PaintRequest request{
      .prompt = fmt::format("{} Photograph, {}.", commission.prompt, caption.substr(0, caption.rfind(';'))),
      .negative = options.painting.negative,
      .size = size_for(source, options.painting),
      .seed = commission.seed};
  if (options.painting.from == PaintFrom::text) return request;
  cv::resize(read_image(source.image), request.image, request.size, 0, 0,
             request.size.width < source.width ? cv::INTER_AREA : cv::INTER_CUBIC);
  request.strength = options.painting.strength;
  return request;
}

}  // namespace

Paintings::Paintings(const Run& run, const GrowOptions& options, std::vector<std::string> classes)
    : run_(run), options_(options), classes_(std::move(classes)) {
  const PaintingOptions& painting = options.painting;
  const std::unique_ptr<Painter> painter = run.models.painter(painting.painter, run.progress);
  name_ = painter->name();
  painter_fingerprint_ = painter->fingerprint();
  fingerprint_ = digest(pretty({kPaintingVersion, painter_fingerprint_, painting.from, painting.strength,
                                painting.size, painting.negative, options.domain, classes_}));
}

Sample Paintings::sample_for(const Commission& commission) const {
  const Sample& source = *commission.source;
  const ItemKey key("painting",
                    {fingerprint_, blindspot::fingerprint({&source, 1}), commission.prompt, commission.seed});
  const cv::Size size = size_for(source, options_.painting);
  Sample sample{.image = run_.workspace.file(key, ".jpg"), .width = size.width, .height = size.height};
  sample.digest = key.id;
  if (options_.painting.from == PaintFrom::source) sample.objects = source.objects;
  for (Object& object : sample.objects)
    object.scale(1.0 * size.width / source.width, 1.0 * size.height / source.height);
  return sample;
}

std::vector<Sample> Paintings::paint(std::span<const Commission> commissions) const {
  std::vector<Sample> samples;
  std::vector<PaintJob> jobs;
  for (const Commission& commission : commissions) {
    jobs.push_back({samples.emplace_back(sample_for(commission)).image,
                    [&] { return request_for(commission, options_, classes_); }});
  }
  jobs = unfinished(jobs);
  if (jobs.empty()) return samples;

  const std::unique_ptr<Painter> painter = run_.models.painter(options_.painting.painter, run_.progress);
  if (painter->fingerprint() != painter_fingerprint_)
    throw Error("the generator was {} when this run began, and is now {}", name_, painter->name());
  paint_files(*painter, jobs, run_.progress);
  return samples;
}

double seconds_per_painting(const Dataset& dataset, const GrowOptions& options, Models& models,
                            Progress& progress) {
  if (!options.painting.is_on()) return 0;
  const std::unique_ptr<Painter> painter = models.painter(options.painting.painter, progress);
  progress.say(fmt::format("Timing {} on a few images.", painter->name()));
  // One prompt for all, since a run encodes its prompts by the hundred, and not anew for each batch.
  PaintRequest request =
      request_for({&dataset.train.front(), "The same scene.", 0}, options, dataset.class_names());
  const auto time = [&](std::size_t count) {
    std::vector<PaintRequest> requests(count);
    for (PaintRequest& one : requests) {
      ++request.seed;
      one = request;
    }
    const auto start = std::chrono::steady_clock::now();
    painter->paint(requests, [](std::size_t, const cv::Mat&) {}, progress);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / count;
  };
  const double first = time(1);
  return first > kSecondsOfASlowImage ? first : time(options.painting.painter.batch);
}

}  // namespace blindspot
