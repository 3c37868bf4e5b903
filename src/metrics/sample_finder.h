#pragma once

#include <unordered_map>

#include "dataset/dataset.h"
#include "dataset/image_index.h"

namespace blindspot {

/// Finds the sample that another program means by a file name, a path or an id.
class SampleFinder {
 public:
  /// `split` is one of the dataset's. Both must outlive this.
  SampleFinder(const Dataset& dataset, const std::vector<Sample>& split);

  /// The index in the split of the image whose path ends most like `file`, which may lack its extension.
  /// Nothing, if that image is in another split. Throws if none fits, or several do equally.
  std::optional<std::size_t> by_file(std::string_view file);
  /// Where the dataset has no ids, a number stands for the file that is named by it.
  std::optional<std::size_t> by_id(std::int64_t id);

 private:
  void index_files();
  std::optional<std::size_t> search(std::string_view file);

  const Dataset& dataset_;
  const std::vector<Sample>& split_;
  std::unordered_map<std::int64_t, std::size_t> ids_;
  std::optional<ImageIndex> files_;                  ///< Of all splits. Made when first needed.
  std::vector<std::optional<std::size_t>> indices_;  ///< In the split, of each of those files.
  std::unordered_map<std::int64_t, std::string> numbered_files_;
  std::map<std::string, std::optional<std::size_t>, std::less<>> found_;
};

}  // namespace blindspot
