#include "report/gallery.h"

#include <fmt/ranges.h>

#include <opencv2/imgcodecs.hpp>
#include <set>

#include "core/parallel.h"
#include "dataset/image.h"
#include "render/prompt.h"

namespace blindspot {
namespace {

constexpr std::size_t kMostCards = 120;
constexpr std::size_t kMostBytes = 12 << 20;
constexpr std::size_t kMostBoxes = 300;
constexpr int kThumbnail = 480;

std::string base64(std::span<const std::uint8_t> bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); i += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - i);
    std::uint32_t bits = 0;
    for (std::size_t k = 0; k < count; ++k) bits |= bytes[i + k] << (16 - 8 * k);
    for (std::size_t k = 0; k < 4; ++k) text += k <= count ? kDigits[bits >> (18 - 6 * k) & 63] : '=';
  }
  return text;
}

/// Takes turns among the verdicts and weaknesses, so that rare ones show too. Kept images get three turns
/// each.
std::vector<const Candidate*> select(std::span<const Candidate> candidates) {
  std::map<std::pair<Verdict, std::string_view>, std::vector<const Candidate*>, std::greater<>> groups;
  for (const Candidate& candidate : candidates)
    groups[{candidate.verdict, candidate.weakness}].push_back(&candidate);
  std::multimap<std::size_t, const Candidate*> by_turn;
  for (auto& [key, members] : groups) {
    Random(0).shuffle(members);
    std::size_t taken = 0;
    for (const Candidate* candidate : members) {
      if (taken == kMostCards) break;
      if (!fs::is_regular_file(candidate->sample.image)) continue;
      by_turn.emplace(key.first == Verdict::kept ? taken : 3 * taken + 2, candidate);
      ++taken;
    }
  }
  std::vector chosen(std::views::values(by_turn).begin(), std::views::values(by_turn).end());
  chosen.resize(std::min(chosen.size(), kMostCards));
  return chosen;
}

Json picture(const std::string& caption, const Sample& sample, std::span<const std::string> classes) {
  const Picture small = load_picture(sample, kThumbnail);
  std::vector<std::uint8_t> jpeg;
  cv::imencode(".jpg", small.pixels, jpeg, {cv::IMWRITE_JPEG_QUALITY, 75, cv::IMWRITE_JPEG_OPTIMIZE, 1});
  Json json{{"caption", caption},
            {"jpeg", base64(jpeg)},
            {"width", small.pixels.cols},
            {"height", small.pixels.rows},
            {"boxes", Json::array()}};
  for (const Object& object : small.objects | std::views::take(kMostBoxes)) {
    const Box& box = object.box;
    json["boxes"].push_back({{"path", fmt::format("M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}Z", box.x, box.y,
                                                  box.right(), box.bottom(), box.x)},
                             {"name", classes[object.label] + (object.ignore ? " (ignored)" : "")},
                             {"ignore", object.ignore},
                             {"hue", (50 + 137 * object.label) % 360}});
  }
  return json;
}

std::string verdict_words(Verdict verdict) {
  return verdict == Verdict::passed_over ? "passed over" : to_string(verdict);
}

/// For each filter, the values under which a candidate shows.
using Facets = std::map<std::string, std::set<std::string>>;

Facets facets_of(const Candidate& candidate, const std::vector<std::string>& classes) {
  Facets facets{{"Verdict", {verdict_words(candidate.verdict)}},
                {"Round", {std::to_string(candidate.round)}}};
  if (!candidate.weakness.empty()) facets["Made for"] = {candidate.weakness};
  for (const Object& object : candidate.sample.objects) facets["Class"].insert(classes[object.label]);
  for (const auto& [condition, strength] : parse_prompt(candidate.prompt, classes).conditions) {
    facets["Condition"].emplace(to_string(condition));
  }
  return facets;
}

Json card(const Candidate& candidate, std::span<const Sample> training,
          const std::vector<std::string>& classes) {
  std::vector<std::string> facts;
  if (!candidate.weakness.empty()) facts.push_back("for " + candidate.weakness);
  if (candidate.edgeness) facts.push_back(fmt::format("edge-ness {:.2f}", *candidate.edgeness));
  for (const auto& [name, score] : candidate.gate_scores)
    facts.push_back(fmt::format("{} {:.2f}", name, score));
  Json json{
      {"verdict", verdict_words(candidate.verdict)},
      {"kind", to_string(candidate.verdict)},
      {"reason", candidate.reason},
      {"prompt", candidate.prompt},
      {"facts", fmt::to_string(fmt::join(facts, " · "))},
      {"origin", fmt::format("Round {} · {} · {}", candidate.round, candidate.generator, candidate.source)},
      {"facets", Json(facets_of(candidate, classes)).dump(-1, ' ', false, Json::error_handler_t::replace)}};
  if (const auto source = std::ranges::find(training, candidate.source, &Sample::name);
      source != training.end()) {
    json["pictures"].push_back(picture("Real", *source, classes));
  }
  json["pictures"].push_back(picture("Synthetic", candidate.sample, classes));
  return json;
}

}  // namespace

Block gallery(std::span<const Candidate> candidates, std::span<const Sample> training,
              const std::vector<std::string>& classes) {
  const std::vector<const Candidate*> chosen = select(candidates);
  std::vector<Json> cards(chosen.size());
  parallel_for(chosen.size(), [&](std::size_t i) { cards[i] = card(*chosen[i], training, classes); });
  std::size_t bytes = 0;
  std::erase_if(cards, [&](const Json& next) { return (bytes += pretty(next).size()) > kMostBytes; });
  if (cards.empty()) return {};
  return {{"type", "gallery"}, {"total", candidates.size()}, {"cards", std::move(cards)}};
}

}  // namespace blindspot
