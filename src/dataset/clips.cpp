#include "dataset/clips.h"

#include <algorithm>
#include <map>

#include "dataset/text.h"

namespace blindspot {
namespace {

constexpr std::size_t kFewFrames = 8;
constexpr float kSameScene = 0.5F;
constexpr float kSceneCut = 0.2F;

/// Roboflow names each copy of "a.jpg" "a_jpg.rf.HASH.jpg".
std::string_view source_name(std::string_view name) {
  return name.substr(0, name.find(".rf."));
}

/// The frames whose names differ only in their numbers, in order.
std::map<std::string, std::vector<Frame>> series_of(std::span<const Sample* const> samples) {
  std::map<std::string_view, Frame, decltype(&natural_less)> frames(natural_less);
  for (std::size_t i = 0; i < samples.size(); ++i) frames[source_name(samples[i]->name)].push_back(i);
  std::map<std::string, std::vector<Frame>> series;
  for (auto& [name, frame] : frames) {
    std::string pattern(name);
    std::erase_if(pattern, [](char c) { return c >= '0' && c <= '9'; });
    series[pattern].push_back(std::move(frame));
  }
  return series;
}

/// That of the most alike copies, since augmentation spoils the others. A few are enough.
float frame_likeness(const Frame& a, const Frame& b, std::span<const Fingerprint> prints) {
  float best = -1;
  for (const std::size_t i : a | std::views::take(4)) {
    for (const std::size_t j : b | std::views::take(4)) best = std::max(best, likeness(prints[i], prints[j]));
  }
  return best;
}

/// Whether frames are mostly more like the next than like one far off, as even a moving camera's are.
bool is_video(const std::vector<Frame>& series, std::span<const Fingerprint> prints) {
  const std::size_t count = series.size();
  std::size_t next_wins = 0;
  for (std::size_t i = 0; i + 1 < count; ++i) {
    next_wins += frame_likeness(series[i], series[i + 1], prints) >
                 frame_likeness(series[i], series[(i + count / 2) % count], prints);
  }
  return count >= kFewFrames && 4 * next_wins >= 3 * (count - 1);
}

}  // namespace

std::vector<Clip> find_clips(std::span<const Sample* const> samples, std::span<const Fingerprint> prints) {
  std::vector<Clip> clips;
  for (const auto& [pattern, series] : series_of(samples)) {
    // Numbered photos on one backdrop pass for frames too. That costs little, and the opposite mistake leaks.
    const float least = is_video(series, prints) ? kSceneCut : kSameScene;
    for (std::size_t i = 0; i < series.size(); ++i) {
      if (i == 0 || frame_likeness(series[i - 1], series[i], prints) < least) clips.emplace_back();
      clips.back().push_back(series[i]);
    }
  }
  return clips;
}

std::vector<Clip> runs_of(const Clip& clip, std::size_t count) {
  std::vector<Clip> runs(std::clamp<std::size_t>(count, 1, clip.size()));
  for (std::size_t i = 0; i < clip.size(); ++i) runs[i * runs.size() / clip.size()].push_back(clip[i]);
  return runs;
}

}  // namespace blindspot
