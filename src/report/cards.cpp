#include "report/cards.h"

#include <opencv2/imgcodecs.hpp>

#include "core/base64.h"
#include "core/parallel.h"
#include "dataset/image.h"

namespace blindspot {
namespace {

constexpr int kSmallestSide = 64;
constexpr int kClassColours = 8;

Json picture(const Figure& figure, int side) {
  const Sample& sample = figure.sample;
  const Box view = figure.crop.value_or(Box(0, 0, sample.width, sample.height));
  const double zoom = std::max(sample.width, sample.height) / std::max(view.width, view.height);
  cv::Mat pixels = load_picture(sample, std::ceil(side * zoom)).pixels;
  const double scale = 1.0 * pixels.cols / sample.width;
  const Box part = view.scaled(scale, scale);
  pixels = pixels(cv::Rect(part.x, part.y, std::ceil(part.width), std::ceil(part.height)) &
                  cv::Rect({}, pixels.size()));
  std::vector<std::uint8_t> jpeg;
  cv::imencode(".jpg", pixels, jpeg, {cv::IMWRITE_JPEG_QUALITY, 75, cv::IMWRITE_JPEG_OPTIMIZE, 1});

  Json json{{"caption", figure.caption},
            {"jpeg", to_base64(std::string(jpeg.begin(), jpeg.end()))},
            {"width", pixels.cols},
            {"height", pixels.rows},
            {"view", fmt::format("{:.1f} {:.1f} {:.1f} {:.1f}", view.x, view.y, view.width, view.height)},
            {"boxes", Json::array()}};
  // No more boxes than a picture of this size could show.
  for (const auto& [box, name, style] : figure.outlines | std::views::take(side / 2)) {
    json["boxes"].push_back({{"path", fmt::format("M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}Z", box.x, box.y,
                                                  box.right(), box.bottom(), box.x)},
                             {"name", name},
                             {"style", style}});
  }
  return json;
}

Json lay_out(const Card& card, int side) {
  Json json{{"badge", card.badge},
            {"tone", card.tone},
            {"text", card.text},
            {"notes", card.notes},
            {"origin", card.origin},
            {"rejectable", card.rejectable},
            {"facets", compact(card.facets)},
            {"pictures", Json::array()}};
  for (const Figure& figure : card.figures) json["pictures"].push_back(picture(figure, side));
  return json;
}

}  // namespace

Figure labelled(std::string caption, const Sample& sample, std::span<const std::string> classes) {
  Figure figure{std::move(caption), sample};
  for (const Object& object : sample.objects) {
    figure.outlines.push_back(
        {object.box, classes[object.label] + (object.ignore ? " (ignored)" : ""),
         object.ignore ? "ignored" : fmt::format("class-{}", object.label % kClassColours)});
  }
  return figure;
}

Block shelf_block(const Shelf& shelf) {
  if (shelf.cards.empty()) return {};
  std::vector<Json> cards(shelf.cards.size());
  for (int side = shelf.picture_side; side >= kSmallestSide; side = side * 3 / 4) {
    parallel_for(cards.size(), [&](std::size_t i) { cards[i] = lay_out(shelf.cards[i], side); });
    std::size_t bytes = 0;
    for (const Json& card : cards) bytes += pretty(card).size();
    if (bytes <= shelf.most_bytes) break;
  }
  return {
      {"type", "gallery"},
      {"title", shelf.title},
      {"note", shelf.note},
      {"layout", shelf.layout},
      {"legend", shelf.legend},
      {"review", std::ranges::any_of(shelf.cards, [](const Card& card) { return !card.rejectable.empty(); })},
      {"cards", std::move(cards)}};
}

}  // namespace blindspot
