#include "render/suspects.h"

#include "core/parallel.h"
#include "render/sheet.h"

namespace blindspot {
namespace {

constexpr std::size_t kMostShown = 100, kOnASheet = 25;
constexpr int kGreen = 0, kOrange = 1;

Picture close_up(const Suspect& suspect) {
  std::vector<Object> boxes{{kOrange, suspect.detection.box}};
  if (suspect.object != nullptr) boxes.push_back({kGreen, suspect.object->box});
  const Box& subject = boxes.back().box;
  const double reach = std::max({48.0, 1.5 * subject.width, 1.5 * subject.height});

  const cv::Mat pixels = read_image(suspect.sample->image);
  const cv::Size size(std::min<double>(2 * reach, pixels.cols), std::min<double>(1.4 * reach, pixels.rows));
  const cv::Rect crop(
      std::clamp<double>(subject.centre_x() - size.width / 2.0, 0, pixels.cols - size.width),
      std::clamp<double>(subject.centre_y() - size.height / 2.0, 0, pixels.rows - size.height), size.width,
      size.height);
  for (Object& object : boxes) object.box = object.box.moved(-crop.x, -crop.y);
  return {pixels(crop).clone(), boxes};
}

}  // namespace

void draw_suspects(std::span<const Suspect> suspects, std::span<const std::string> classes,
                   const fs::path& folder, Progress& progress) {
  const std::size_t shown = std::min(kMostShown, suspects.size());
  for (std::size_t first = 0; first < shown; first += kOnASheet) {
    std::vector<Picture> pictures(std::min(kOnASheet, shown - first));
    std::vector<std::string> captions(pictures.size());
    parallel_for(pictures.size(), [&](std::size_t i) {
      const Suspect& suspect = suspects[first + i];
      pictures[i] = close_up(suspect);
      captions[i] =
          fmt::format("{}. {}: {:.46}", first + i + 1, describe(suspect, classes), suspect.sample->name);
    });
    write_image(folder / fmt::format("{:03}-{:03}.jpg", first + 1, first + pictures.size()),
                contact_sheet(pictures, captions));
    progress.advance("Drawing", first + pictures.size(), shown);
  }
}

}  // namespace blindspot
