#include "metrics/slices.h"

#include <fmt/ranges.h>

#include "metrics/scores.h"

namespace blindspot {
namespace {

/// The busiest quarter of the images, where they hold well more objects than is usual.
std::vector<std::size_t> crowded_images(std::span<const Sample> samples) {
  std::vector<std::size_t> counts;
  for (const Sample& sample : samples) counts.push_back(sample.objects.size());
  if (counts.empty()) return {};
  std::ranges::sort(counts);
  const std::size_t least =
      std::max({counts[counts.size() * 3 / 4], counts[counts.size() / 2] * 3 / 2, std::size_t{4}});
  std::vector<std::size_t> images = all_indices(samples.size());
  std::erase_if(images, [&](std::size_t image) { return samples[image].objects.size() < least; });
  return images;
}

/// The nearest edge of the frame, if the box's middle is within a fifth of it.
std::string_view place_of(const Box& box, const Sample& sample) {
  const double x = box.centre_x() / sample.width;
  const double y = box.centre_y() / sample.height;
  using Distance = std::pair<double, std::string_view>;
  const auto [distance, edge] =
      std::min<Distance>({{y, "top"}, {1 - y, "bottom"}, {x, "left"}, {1 - x, "right"}});
  return distance < 0.2 ? edge : "centre";
}

/// Whether a box lies well over two objects, of which a labelled box is itself one.
bool overlaps_another(const Box& box, const Sample& sample) {
  return std::ranges::count_if(sample.objects, [&](const Object& object) {
           return !object.ignore && intersection(box, object.box).area() > 0.25 * box.area();
         }) >= 2;
}

std::string name_images(std::span<const Trait> traits) {
  std::vector<std::string> adjectives;
  std::vector<std::string> tags;
  for (const Trait& trait : traits) {
    if (trait.kind == WeaknessKind::tag) {
      tags.push_back(fmt::format("{} “{}”", trait.column, trait.value));
    } else if (trait.kind == WeaknessKind::look || trait.kind == WeaknessKind::crowding) {
      adjectives.push_back(trait.value);
    }
  }
  return fmt::format("{}{}images{}{}", fmt::join(adjectives, ", "), adjectives.empty() ? "" : " ",
                     tags.empty() ? "" : " with ", fmt::join(tags, ", "));
}

/// "small objects of class “car” near the top edge", or nothing if no trait is one of objects.
std::string name_objects(std::span<const Trait> traits) {
  std::string before;
  std::string after;
  for (const auto& [kind, value, column] : traits) {
    if (kind == WeaknessKind::size || kind == WeaknessKind::overlap) before += value + ' ';
    if (kind == WeaknessKind::category) after += fmt::format(" of class “{}”", value);
    if (kind == WeaknessKind::place)
      after += value == "centre" ? " in the centre" : fmt::format(" near the {} edge", value);
  }
  return before.empty() && after.empty() ? "" : before + "objects" + after;
}

}  // namespace

std::vector<ImageSlice> slice_images(std::span<const Sample> samples, const Looks& looks) {
  TagGroups tags = group_by_tag(samples);
  std::vector<ImageSlice> slices;
  for (const std::string& column : broadest_first(tags)) {
    for (auto& [value, images] : tags[column]) {
      slices.push_back({{WeaknessKind::tag, value, column}, std::move(images)});
    }
  }
  for (LookGroup& group : group_by_look(looks.samples, looks.training)) {
    slices.push_back({{WeaknessKind::look, group.value, {}}, std::move(group.images)});
  }
  slices.push_back({{WeaknessKind::crowding, "crowded", {}}, crowded_images(samples)});
  return slices;
}

std::vector<BoxSlice> slice_boxes(std::span<const Sample> samples) {
  std::vector<BoxSlice> slices;
  for (const Size size : {Size::small, Size::medium, Size::large}) {
    slices.push_back({{WeaknessKind::size, kSizeNames[static_cast<int>(size)], {}}, size_scope(size)});
  }
  if (std::ranges::all_of(samples, [](const Sample& s) { return s.width > 0 && s.height > 0; })) {
    for (const char* place : {"top", "bottom", "left", "right", "centre"}) {
      slices.push_back({{WeaknessKind::place, place, {}}, [=](std::size_t image, const Box& box, double) {
                          return place_of(box, samples[image]) == place;
                        }});
    }
  }
  slices.push_back(
      {{WeaknessKind::overlap, "overlapping", {}},
       [=](std::size_t image, const Box& box, double) { return overlaps_another(box, samples[image]); }});
  return slices;
}

std::string in_words(std::span<const Trait> traits) {
  const std::string objects = name_objects(traits);
  if (traits.front().kind != WeaknessKind::cluster) return objects.empty() ? name_images(traits) : objects;
  if (const std::string& name = traits.front().value; traits.size() == 1)
    return fmt::format(
        fmt::runtime(name.size() > 48 ? "a group of images like “{:.32}…”" : "a group of images like “{}”"),
        name);
  return fmt::format("a group of {}{}{}", name_images(traits), objects.empty() ? "" : " that show ", objects);
}

}  // namespace blindspot
