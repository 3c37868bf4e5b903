#pragma once

#include <gmock/gmock.h>

#include "dataset/image.h"
#include "dataset/problem.h"
#include "testing/support.h"

namespace blindspot {

/// A folder to lay a dataset out in.
class DatasetFolder : public testing::Test {
 protected:
  void file(const fs::path& name, std::string_view text) const { write_file(folder / name, text); }
  void image(const fs::path& name, int width = 80, int height = 60) const {
    write_image(folder / name, cv::Mat(height, width, CV_8UC3, cv::Scalar(10, 20, 30)));
  }

  /// Reads the dataset, and gives a line for each object or background image: "train a.jpg car 8 6 32 24".
  std::vector<std::string> read(const fs::path& name = ".") {
    found = inspect_dataset(folder / name, progress);
    std::vector<std::string> lines;
    for (const std::string_view split : kSplits) {
      for (const Sample& sample : found.dataset.split(split)) {
        if (sample.objects.empty()) lines.push_back(fmt::format("{} {}", split, sample.name));
        for (const Object& object : sample.objects) {
          const Box& box = object.box;
          lines.push_back(fmt::format("{} {} {} {:.4g} {:.4g} {:.4g} {:.4g}", split, sample.name,
                                      found.dataset.classes[object.label].name, box.x, box.y, box.width,
                                      box.height));
        }
      }
    }
    return lines;
  }

  /// The problems of the last read: "empty_box a.txt:3".
  std::vector<std::string> problems() const {
    std::vector<std::string> lines;
    lines.reserve(found.problems.size());
    for (const Problem& problem : found.problems) {
      lines.push_back(fmt::format("{} {}:{}", problem.kind, problem.file.filename().string(), problem.line));
    }
    return lines;
  }

  void expect_refusal(const std::string& cause, const fs::path& name = ".") {
    EXPECT_THAT([&] { read(name); }, FailsNaming(cause));
  }

  TempFolder folder;
  Progress progress;
  Inspection found;
};

}  // namespace blindspot
