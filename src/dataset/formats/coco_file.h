#pragma once

#include "dataset/io.h"

namespace blindspot {

/// One file. Ids are kept as text, since some tools write names for them.
struct CocoFile {
  struct Annotation {
    std::string image;
    std::string category;
    Object object;
    bool has_keypoints = false;
  };
  std::vector<std::pair<std::string, Sample>> images;
  std::vector<std::pair<std::string, std::string>> categories;  ///< Id and name.
  std::vector<Annotation> annotations;
};

CocoFile parse_coco_file(const fs::path& path, const ReadOptions& options);

}  // namespace blindspot
