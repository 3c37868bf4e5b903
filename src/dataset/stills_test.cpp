#include "dataset/stills.h"

#include <opencv2/videoio.hpp>

#include "dataset/support_test.h"

namespace blindspot {
namespace {

using testing::ElementsAre;

class Stills : public DatasetFolder {
 protected:
  /// Frame n is the grey 10 n.
  void video(const fs::path& name, int frames) const {
    cv::VideoWriter writer((folder / name).string(), cv::CAP_OPENCV_MJPEG,
                           cv::VideoWriter::fourcc('M', 'J', 'P', 'G'), 10, {64, 48});
    for (int n = 0; n < frames; ++n) writer.write(cv::Mat(48, 64, CV_8UC3, cv::Scalar::all(10 * n)));
  }

  std::vector<std::string> names(const fs::path& source, const StillOptions& options = {}) {
    std::vector<std::string> names;
    read_stills(folder / source, options, progress, "", [&](std::span<const Still> stills) {
      for (const Still& still : stills) {
        names.push_back(still.name);
        EXPECT_NEAR(cv::mean(still.pixels)[1], still.frame ? 10 * *still.frame : 20, 3) << still.name;
      }
    });
    return names;
  }
};

TEST_F(Stills, ComeFromImagesAndVideosInOrder) {
  image("a/10.png");
  image("a/9.png");
  video("b: 100%d.AVI", 20);
  file("notes.txt", "");
  EXPECT_THAT(names("", {.every = 9}), ElementsAre("a/9.png", "a/10.png", "b: 100%d.AVI/000000.jpg",
                                                   "b: 100%d.AVI/000009.jpg", "b: 100%d.AVI/000018.jpg"));
  EXPECT_EQ(names("b: 100%d.AVI").size(), 20);
  EXPECT_THAT(names("a/9.png"), ElementsAre("9.png"));
}

TEST_F(Stills, AreSpreadEvenlyWhenFewAreWanted) {
  video("a.avi", 10);
  video("b.avi", 20);
  EXPECT_THAT(names("", {.most = 3}),
              ElementsAre("a.avi/000000.jpg", "b.avi/000000.jpg", "b.avi/000010.jpg"));
  EXPECT_EQ(names("", {.most = 31}).size(), 30);
}

TEST_F(Stills, WhatIsNoVideoIsNamed) {
  EXPECT_THAT([&] { names(""); }, FailsNaming("holds no images or videos"));
  video("a.avi", 3);
  file("empty.mp4", "");
  file("playlist.mp4", "ffconcat version 1.0\nfile a.avi\n");
  for (const std::string name : {"empty.mp4", "playlist.mp4"})
    EXPECT_THAT([&] { names(name); }, FailsNaming(name + " is not a readable video"));
  EXPECT_THAT([&] { names("absent.mp4"); }, FailsNaming("absent.mp4"));
}

}  // namespace
}  // namespace blindspot
