#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.h"
#include "dataset/box.h"

namespace blindspot {

enum class Format { yolo, coco, voc };

inline constexpr std::array<std::string_view, 3> kSplits = {"train", "val", "test"};

struct Point {
  double x = 0;
  double y = 0;
  bool operator==(const Point&) const = default;
};

/// The smallest box around some polygons.
Box bounds_of(const std::vector<std::vector<Point>>& polygons);

struct Object {
  int label = 0;  ///< Index into Dataset::classes.
  Box box;
  /// A region that is neither rewarded nor punished, in training or scoring: a COCO crowd, a doubtful label.
  bool ignore = false;
  /// The area that the file states, by which COCO sorts objects into sizes. Else the box's counts.
  std::optional<double> area;
  std::vector<std::vector<Point>> polygons;
  std::map<std::string, std::string> attributes;
  /// A COCO mask in run-length form, as JSON, to be written again. It is of the whole, unchanged picture.
  std::string mask;

  void scale(double across, double down);
  bool operator==(const Object&) const = default;
};

/// A labelled image, with its pixels left on disk.
struct Sample {
  fs::path image;
  /// The file name that it is shown and exported under: relative, and unique within its split.
  std::string name;
  std::optional<std::int64_t> id;  ///< COCO's image id, if it came with one.
  int width = 0;                   ///< Of the upright picture.
  int height = 0;
  std::vector<Object> objects;
  std::map<std::string, std::string> tags;  ///< From tags.csv: column to value.
  std::string digest;                       ///< Of the image file's bytes. Empty until prepare_for_training.
  std::optional<int> block;  ///< For frame_blocks. prepare_for_training sets it in val and test.
};

struct Category {
  std::string name;
  std::optional<std::int64_t> id;  ///< COCO's category id, if it came with one.
};

struct Dataset {
  Format format = Format::yolo;
  std::vector<Category> classes;
  std::vector<Sample> train;
  std::vector<Sample> val;
  std::vector<Sample> test;

  std::vector<std::string> class_names() const;
  /// The split with a name from kSplits.
  std::vector<Sample>& split(std::string_view name);
  const std::vector<Sample>& split(std::string_view name) const;
};

}  // namespace blindspot
