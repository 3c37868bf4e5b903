#include "pipeline/paint.h"

#include <opencv2/imgproc.hpp>
#include <set>

#include "core/error.h"
#include "core/hash.h"
#include "core/parallel.h"
#include "core/team.h"
#include "pipeline/painting_options.h"
#include "render/renderer.h"
#include "workspace/workspace.h"

namespace blindspot {
namespace {

/// A native painter loads its parts in turn for each call, so fewer would cost time, and more, memory.
constexpr std::size_t kRequestsAtOnce = 128;
constexpr int kUsualSide = 512;

PaintRequest request_of(const GenerateOptions& options) {
  PaintRequest request{options.prompt, options.negative,
                       options.size.value_or(cv::Size(kUsualSide, kUsualSide))};
  if (!options.image) return request;

  const cv::Mat whole = read_image(*options.image);
  request.size = options.size.value_or(
      resized({whole}, std::min(kUsualMaxPaintSide, std::max(whole.cols, whole.rows))).pixels.size());
  cv::resize(whole, request.image, request.size, 0, 0, cv::INTER_AREA);
  request.strength = options.strength.value_or(options.mask ? 1 : PaintingOptions().strength);
  if (!options.mask) return request;

  cv::Mat mask = read_image(*options.mask);
  if (mask.size() != whole.size()) {
    throw Error("{} is {} x {}, and its image is {} x {}", options.mask->string(), mask.cols, mask.rows,
                whole.cols, whole.rows);
  }
  cv::cvtColor(mask, mask, cv::COLOR_BGR2GRAY);
  cv::resize(mask, mask, request.size, 0, 0, cv::INTER_AREA);
  request.mask = mask > 127;
  if (!cv::hasNonZero(request.mask))
    throw Error("{} has no white, which marks where to paint", options.mask->string());
  return request;
}

/// "7_1f3a9c02.png": the seed, and a digest of all else.
std::vector<fs::path> files_for(const GenerateOptions& options, const PaintRequest& request,
                                const std::string& generator) {
  Json inputs{generator,          request.prompt,      request.negative,
              request.size.width, request.size.height, request.strength};
  for (const auto& file : {options.image, options.mask})
    inputs.push_back(file ? digest(read_file(*file)) : "");
  const ItemKey key("painting", inputs);
  std::vector<fs::path> files(options.count);
  for (int i = 0; i < options.count; ++i)
    files[i] = options.out / fmt::format("{}_{:.8}.png", options.seed + i, key.id);
  return files;
}

std::vector<fs::path> render_images(const GenerateOptions& options, Progress& progress) {
  if (!options.image || options.mask || options.size || options.strength)
    throw UsageError(
        "render redraws a whole image: it needs --image, and takes no --mask, --size or --strength");
  if (parse_prompt(options.prompt, {}).conditions.empty())
    throw UsageError("\"{}\" names no condition that render knows, such as night or rain", options.prompt);
  const Renderer renderer({}, {}, {.mirror = false});
  const PaintRequest request = request_of(options);
  std::vector<fs::path> files = files_for(options, request, renderer.fingerprint());
  const Workspace workspace(options.out, "generate");
  const auto work = [&](Portion part) {
    parallel_for(part.count, [&](std::size_t n) {
      const std::size_t i = part.first + n;
      if (!fs::exists(files[i]))
        write_image(files[i],
                    renderer.generate({*options.image}, options.prompt, options.seed + i).picture.pixels);
    });
    return Json();
  };
  std::size_t done = 0;
  team().deal(files.size(), kRequestsAtOnce, work, [&](Portion part, const Json&) {
    progress.advance("Making images", done += part.count, files.size());
  });
  return files;
}

}  // namespace

std::vector<PaintJob> unfinished(std::span<const PaintJob> jobs) {
  const auto missing = [&] {
    std::set<fs::path> seen;
    Json indices = Json::array();
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (seen.insert(jobs[i].file).second && !fs::exists(jobs[i].file)) indices.push_back(i);
    }
    return indices;
  };
  std::vector<PaintJob> left;
  for (const std::size_t i : team().ask_leader(missing)) left.push_back(jobs[i]);
  return left;
}

void paint_files(Painter& painter, std::span<const PaintJob> jobs, Progress& progress) {
  const auto work = [&](Portion part) {
    const auto some = jobs.subspan(part.first, part.count);
    std::vector<PaintRequest> requests(some.size());
    parallel_for(some.size(), [&](std::size_t i) { requests[i] = some[i].request(); });
    painter.paint(
        requests, [&](std::size_t i, const cv::Mat& pixels) { write_image(some[i].file, pixels); }, progress);
    return Json();
  };
  std::size_t done = 0;
  team().deal(jobs.size(), kRequestsAtOnce, work, [&](Portion part, const Json&) {
    done += part.count;
    if (done < jobs.size()) progress.say(fmt::format("Painted {} of {} images.", done, jobs.size()));
  });
}

std::vector<fs::path> generate_images(const GenerateOptions& options, Models& models, Progress& progress) {
  Workspace::check(options.out);
  if (options.painter.model == kRenderName) return render_images(options, progress);

  const PaintRequest request = request_of(options);
  const std::unique_ptr<Painter> painter = models.painter(options.painter, progress);
  std::vector<fs::path> files = files_for(options, request, painter->fingerprint());
  std::vector<PaintJob> jobs(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    jobs[i] = {files[i], [&request, seed = options.seed + i] {
                 PaintRequest seeded = request;
                 seeded.seed = seed;
                 return seeded;
               }};
  }
  const Workspace workspace(options.out, "generate");
  paint_files(*painter, unfinished(jobs), progress);
  return files;
}

}  // namespace blindspot
