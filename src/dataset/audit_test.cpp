#include "dataset/audit.h"

#include <gmock/gmock.h>

namespace blindspot {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

enum : int { car, bus, rider };
const Box kBox{10, 10, 40, 40};

std::vector<std::string> doubts(std::vector<Object> labels, const std::vector<Detection>& detections) {
  const std::vector<std::string> classes{"car", "bus", "rider"};
  // A second image shows that the detector knows cars and buses.
  const std::vector<Sample> samples{{.objects = std::move(labels)},
                                    {.objects = {{car, kBox}, {bus, kBox.moved(90, 0)}}}};
  std::vector<std::string> lines;
  for (const Suspect& suspect :
       audit_labels(samples, {detections, {{car, kBox, 0.9}, {bus, kBox.moved(90, 0), 0.9}}})) {
    lines.push_back(describe(suspect, classes));
  }
  return lines;
}

TEST(Audit, RanksMissingSwappedAndLooseBoxes) {
  EXPECT_THAT(doubts({{car, kBox}, {car, {100, 0, 70, 60}}, {bus, kBox.moved(0, 100)}},
                     {{bus, kBox.moved(1, 1), 0.9},
                      {car, kBox, 0.05},
                      {car, {110, 10, 40, 40}, 0.8},
                      {bus, kBox.moved(0, 102), 0.9},
                      {car, kBox.moved(200, 0), 0.4},
                      {bus, kBox.moved(201, 0), 0.3}}),
              ElementsAre("the car at 10, 10 may belong to bus", "the box of the car at 100, 0 may be loose",
                          "the car at 210, 10 may lack its label"));
}

TEST(Audit, DoubtsNothingThatTheLabelsAccountFor) {
  EXPECT_THAT(doubts({{car, kBox}}, {{car, kBox, 0.6}, {bus, kBox, 0.5}}), IsEmpty());
  EXPECT_THAT(doubts({{car, kBox}, {bus, kBox.moved(2, 0)}}, {{bus, kBox, 0.9}}), IsEmpty());
  EXPECT_THAT(doubts({{car, {0, 0, 300, 300}, true}}, {{bus, kBox, 0.9}}), IsEmpty());
  EXPECT_THAT(doubts({{rider, kBox}}, {{car, kBox, 0.9}}), IsEmpty());
}

}  // namespace
}  // namespace blindspot
