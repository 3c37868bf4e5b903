#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/files.h"

namespace blindspot {

/// Finds images by the paths that label files give for them, which may have stale leading folders, either
/// slash, another letter case, and another extension or none.
class ImageIndex {
 public:
  /// Takes the images among `files`, which lie under `root`.
  ImageIndex(fs::path root, const std::vector<fs::path>& files);

  const std::vector<fs::path>& images() const { return images_; }

  /// The places in images() of those whose paths end most like `written`, and name no other split.
  std::vector<std::size_t> matches(std::string_view written) const;

  /// The one image that the file `labels` means by `written`. Refuses to choose between equals.
  std::optional<fs::path> find(std::string_view written, const fs::path& labels,
                               std::string_view split) const;

 private:
  fs::path root_;
  std::vector<fs::path> images_;
  std::vector<std::string_view> splits_;  ///< Of each image, by its folders.
  std::unordered_map<std::string, std::vector<std::size_t>> by_ending_;
  std::unordered_map<std::string_view, std::size_t> split_sizes_;
};

}  // namespace blindspot
