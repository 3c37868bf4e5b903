#pragma once

#include <string_view>
#include <vector>

#include "dataset/dataset.h"
#include "dataset/problem.h"

namespace blindspot {

inline constexpr std::size_t kMaxClasses = 100'000;
/// Sums and products of a label file's numbers stay finite below this.
inline constexpr double kMaxNumber = 1e15;

/// A sample as its label file states it.
struct Entry {
  Sample sample;
  bool found = true;       ///< Whether the image is there. If not, sample.image is where it should be.
  std::string_view split;  ///< Empty if none is named.
  fs::path labels;
  std::vector<int> lines;  ///< Of each object in `labels`, in a format that has lines.
};

/// What the reader of a format gives: a dataset not yet held against its images.
struct Draft {
  Format format = Format::yolo;
  std::vector<Category> classes;
  std::vector<Entry> entries;
  std::vector<Problem> problems;
  std::set<std::string_view> passed_over;
};

/// A folder, and the files at any depth in it.
struct Tree {
  fs::path root;
  std::vector<fs::path> files;
};

// YOLO's coordinates stay fractions of the image in the draft.
Draft read_yolo_yaml(const fs::path& yaml, Progress& progress);
Draft read_darknet(const fs::path& data_file, Progress& progress);
Draft read_yolo_folder(const Tree& tree, Progress& progress);

Draft read_coco(const Tree& tree, const std::vector<fs::path>& json_files, const ReadOptions& options);
Draft read_voc(const Tree& tree, const std::vector<fs::path>& xml_files, Progress& progress);
Draft read_cvat(const Tree& tree, const std::vector<fs::path>& xml_files);

/// Recognises the format of a folder or file, and reads it.
Draft read_draft(const fs::path& data, Progress& progress, const ReadOptions& options);

/// The folder that a dataset's paths start from: `data` itself, or the one that its annotation file belongs
/// to.
fs::path root_of(const fs::path& data);

/// The names in a classes.txt, one a line.
std::vector<Category> read_class_list(const fs::path& file);

/// The classes.txt, obj.names or the like that lies highest in a tree, if any.
std::optional<fs::path> find_class_list(const Tree& tree);

/// Puts entries in the splits that train.txt, val.txt and test.txt give them, at the top of the tree or in
/// VOC's ImageSets. Entries that such lists leave out are dropped, and listed images without one get one.
void apply_split_lists(const Tree& tree, Draft& draft);

/// Finds the image that each entry's Sample::name means.
void find_named_images(const Tree& tree, Draft& draft);

/// Reports the images in no entry, from the folders that entries' images are in.
void report_unlisted_images(const std::vector<fs::path>& images, Draft& draft);

}  // namespace blindspot
