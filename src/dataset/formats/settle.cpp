#include "dataset/formats/settle.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "core/error.h"
#include "core/parallel.h"
#include "dataset/image_header.h"

namespace blindspot {
namespace {

/// Pixels by which a box may overhang unreported: writers round, and disagree on the origin.
constexpr double kSlack = 1;

bool fits(const Box& box, int width, int height) {
  return box.x >= -kSlack && box.y >= -kSlack && box.right() <= width + kSlack &&
         box.bottom() <= height + kSlack;
}

/// Moves an object from a picture as it is stored to the upright one, for EXIF orientations 5 to 8.
void turn_upright(Object& object, const ImageHeader& header) {
  const auto turn = [&](Point p) {
    return Point{header.orientation == 6 || header.orientation == 7 ? header.width - p.y : p.y,
                 header.orientation >= 7 ? header.height - p.x : p.x};
  };
  const Box& box = object.box;
  object.box = bounds_of({{turn({box.x, box.y}), turn({box.right(), box.bottom()})}});
  object.mask.clear();
  for (auto& polygon : object.polygons) std::ranges::transform(polygon, polygon.begin(), turn);
}

/// Where a label file states another size than the image has, the boxes may be of a picture of that size.
/// Returns what was done.
std::string_view reconcile(Sample& sample, const ImageHeader& header) {
  const bool all_fit = std::ranges::all_of(
      sample.objects, [&](const Object& object) { return fits(object.box, sample.width, sample.height); });
  const double across = static_cast<double>(header.width) / sample.width;
  const double down = static_cast<double>(header.height) / sample.height;
  if (all_fit && header.orientation >= 5 && sample.width == header.height && sample.height == header.width) {
    for (Object& object : sample.objects) turn_upright(object, header);
    return "the boxes were turned as its EXIF data turns it";
  }
  if (all_fit && std::abs(across / down - 1) < 0.01) {
    for (Object& object : sample.objects) object.scale(across, down);
    return "the boxes were scaled to it";
  }
  return "the boxes were kept as they are";
}

void take_size(Entry& entry, Format format, std::vector<Problem>& problems) {
  Sample& sample = entry.sample;
  const ImageHeader header = read_image_header(sample.image);
  if (format == Format::yolo) {
    for (Object& object : sample.objects) object.scale(header.width, header.height);
  } else if (sample.width > 0 && sample.height > 0 &&
             (sample.width != header.width || sample.height != header.height)) {
    problems.push_back(
        {"wrong_size", entry.labels, 0,
         fmt::format("{} is {} x {}, not {} x {}; {}", sample.image.filename().string(), header.width,
                     header.height, sample.width, sample.height, reconcile(sample, header))});
  }
  sample.width = header.width;
  sample.height = header.height;
}

/// Converters often leave one format's numbers in another's file, and each box alone then looks plausible.
void refuse_other_units(const Draft& draft) {
  constexpr std::size_t kFewest = 3;
  std::size_t boxes = 0, fractions = 0, corners = 0, overhanging = 0;
  for (const Entry& entry : draft.entries) {
    const Sample& sample = entry.sample;
    for (const Object& object : sample.objects) {
      const Box& box = object.box;
      if (box.empty()) continue;
      const Box as_corners = Box::from_corners(box.x, box.y, box.width, box.height);
      ++boxes;
      fractions += std::max({box.x, box.y, box.width, box.height}) <= 1 && box.area() < 1;
      corners += !as_corners.empty() && fits(as_corners, sample.width, sample.height);
      overhanging += !fits(box, sample.width, sample.height);
    }
  }
  const auto refuse = [&](std::string_view cause) {
    throw Error("{}: {}", draft.entries[0].labels.string(), cause);
  };
  if (boxes > 0 && fractions == boxes)
    refuse("the boxes look like fractions of the image; this format's are in pixels");
  if (draft.format == Format::coco && corners == boxes && overhanging >= std::max(kFewest, boxes / 4))
    refuse("each `bbox` looks like two corners; COCO's are x, y, width and height");
}

void tidy_boxes(Entry& entry, const std::vector<Category>& classes, std::vector<Problem>& problems) {
  Sample& sample = entry.sample;
  const Box frame{0, 0, static_cast<double>(sample.width), static_cast<double>(sample.height)};
  std::set<std::tuple<int, bool, double, double, double, double>> seen;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < sample.objects.size(); ++i) {
    Object& object = sample.objects[i];
    const Box box = object.box;
    const auto report = [&](const char* kind, std::string_view fault) {
      problems.push_back({kind, entry.labels, entry.lines.empty() ? 0 : entry.lines[i],
                          fmt::format("the {} at {:.0f}, {:.0f} in {} {}", classes[object.label].name, box.x,
                                      box.y, sample.image.filename().string(), fault)});
    };
    if (!frame.empty() &&
        (box.x < 0 || box.y < 0 || box.right() > frame.width || box.bottom() > frame.height)) {
      object.box = intersection(box, frame);
    }
    if (object.box.empty()) {
      report("empty_box", box.empty() ? "has no area; dropped" : "is outside the image; dropped");
    } else if (!seen.emplace(object.label, object.ignore, box.x, box.y, box.width, box.height).second) {
      report("repeated_box", "is there twice; dropped");
    } else {
      if (!frame.empty() && !fits(box, sample.width, sample.height))
        report("overhanging_box", "overhangs the image; clipped");
      if (kept != i) sample.objects[kept] = std::move(object);
      ++kept;
    }
  }
  sample.objects.resize(kept);
}

}  // namespace

void settle(Draft& draft, Progress& progress) {
  if (draft.format != Format::yolo) refuse_other_units(draft);
  const bool labels_alone =
      std::ranges::none_of(draft.entries, &Entry::found) && draft.format != Format::yolo;
  std::vector<std::vector<Problem>> problems(draft.entries.size());
  parallel_for(draft.entries.size(), progress, "reading image sizes", [&](std::size_t i) {
    Entry& entry = draft.entries[i];
    if (!entry.found) {
      problems[i].push_back({"missing_image", entry.labels, 0,
                             fmt::format("there is no image {}", entry.sample.image.filename().string())});
    } else {
      if (entry.labels.empty())
        problems[i].push_back(
            {"missing_labels", entry.sample.image, 0, "it has no label file; kept as background"});
      try {
        take_size(entry, draft.format, problems[i]);
      } catch (const Error& error) {
        problems[i] = {{"broken_image", entry.sample.image, 0, error.what()}};
        entry.found = false;
      }
    }
    if (entry.found || labels_alone) tidy_boxes(entry, draft.classes, problems[i]);
  });
  for (auto& some : problems) std::ranges::move(some, std::back_inserter(draft.problems));
  if (!labels_alone) std::erase_if(draft.entries, [](const Entry& entry) { return !entry.found; });
}

}  // namespace blindspot
