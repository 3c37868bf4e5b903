#include "render/sheet.h"

#include <gmock/gmock.h>

namespace blindspot {
namespace {

TEST(ContactSheet, ShowsEachPictureAndLeavesItAlone) {
  std::vector<Picture> pictures;
  for (const cv::Size size : {cv::Size(400, 300), cv::Size(30, 90), cv::Size(900, 200)}) {
    pictures.push_back({cv::Mat3b(size, cv::Vec3b(200, 0, pictures.size())), {{.box = {5, 5, 20, 20}}}});
  }
  const cv::Mat sheet = contact_sheet(pictures, std::vector<std::string>{std::string(500, 'x') + " y", ""});
  for (int i = 0; i < 3; ++i) {
    cv::Mat shown;
    cv::inRange(sheet, cv::Scalar(200, 0, i), cv::Scalar(200, 0, i), shown);
    EXPECT_GT(cv::countNonZero(shown), 30000);
  }
  EXPECT_EQ(pictures[0].pixels.at<cv::Vec3b>(5, 5), cv::Vec3b(200, 0, 0));
}

}  // namespace
}  // namespace blindspot
