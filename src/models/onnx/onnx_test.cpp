#include "models/onnx/onnx.h"

#include "models/onnx/graph.h"
#include "nn/detector/network.h"
#include "testing/support.h"

namespace blindspot {
namespace {

using testing::ElementsAre;
using torch::Tensor;
using torch::tensor;

MATCHER_P3(Finds, label, box, score, "") {
  *result_listener << fmt::format("class {} at {} {} {} {}, {}", arg.label, arg.box.x, arg.box.y,
                                  arg.box.width, arg.box.height, arg.score);
  return arg.label == label && iou(arg.box, box) > 0.999 && std::abs(arg.score - score) < 1e-4;
}

/// Models of 100 × 100 pixels that give the same outputs whatever they see.
class Onnx : public testing::Test {
 protected:
  void write(const std::vector<std::pair<std::string, Tensor>>& outputs,
             const std::map<std::string, std::string>& metadata = {{"names", "{0: 'car', 1: 'bus'}"}}) {
    onnx::Graph graph;
    graph.input("images", {1, 3, 100, 100});
    for (const auto& [name, value] : outputs) {
      onnx::Dimensions dimensions;
      for (const int length : value.sizes()) dimensions.emplace_back(length);
      graph.output(name, graph.constant(value), value.scalar_type(), dimensions);
    }
    write_file(file, graph.model("", metadata));
  }
  void write_lists(const std::map<std::string, std::string>& metadata, std::int64_t label = 1) {
    write({{"7", tensor({{10., 20., 30., 60.}})}, {"8", tensor({0.9})}, {"9", tensor({label})}}, metadata);
  }
  std::unique_ptr<Detector> open() const { return onnx_detector(file, torch::kCPU); }
  std::vector<Detection> detect() const { return open()->detect({&picture, 1}, 0.25)[0]; }

  TempFolder folder;
  fs::path file = folder / "onnx/model.onnx";
  Picture picture{cv::Mat::zeros(100, 200, CV_8UC3)};
  /// From 10, 20 to 30, 60 of a stretched picture.
  const Box stretched{20, 20, 40, 40};
};

TEST_F(Onnx, YoloIsLetterboxedAndSuppressed) {
  const Tensor rows =
      tensor({{50., 50., 20., 10., 0.1, 0.9}, {50., 50., 20., 11., 0.1, 0.8}, {9., 9., 4., 4., 0.9, 0.}});
  write({{"output0", rows.t().unsqueeze(0)}});
  // The third box lies in the grey.
  EXPECT_THAT(detect(), ElementsAre(Finds(1, Box(80, 40, 40, 20), 0.9)));
  write({{"output0", tensor({{{50., 50., 20., 10., 0.5, 0.8, 0.1}}})}});
  EXPECT_THAT(detect(), ElementsAre(Finds(0, Box(80, 40, 40, 20), 0.4)));
}

TEST_F(Onnx, QueriesHaveASoftmaxOnlyWithALogitForNoObject) {
  const Tensor boxes = tensor({{{0.2, 0.4, 0.2, 0.4}}});
  write({{"logits", tensor({{{0.1, 0.6, 0.3}}}).log()}, {"pred_boxes", boxes}});
  EXPECT_THAT(detect(), ElementsAre(Finds(1, stretched, 0.6)));
  write({{"logits", tensor({{{0.7, 0.6}}}).logit()}, {"pred_boxes", boxes}});
  EXPECT_THAT(detect(), ElementsAre(Finds(0, stretched, 0.7), Finds(1, stretched, 0.6)));
  write({{"dets", boxes}, {"labels", tensor({{{0.7, 0.1, 0.6}}}).logit()}});
  EXPECT_THAT(detect(), ElementsAre(Finds(0, stretched, 0.7)));
}

TEST_F(Onnx, ListsAreKnownByTheirShapes) {
  write_lists({{"names", "[__background__, car]"}});
  EXPECT_THAT(detect(), ElementsAre(Finds(0, stretched, 0.9)));
  picture.objects = {{0, stretched}};
  EXPECT_NEAR(open()->losses({&picture, 1})[0], 0.1, 1e-6);

  write({{"dets", tensor({{{10., 20., 30., 40., 0.9}}})}, {"labels", tensor({1}).view({1, 1})}});
  EXPECT_THAT(detect(), ElementsAre(Finds(1, Box(20, 40, 40, 40), 0.9)));
}

TEST_F(Onnx, NamesComeFromTheHubsConfigThenMetadataThenTheUser) {
  const std::vector<std::pair<std::string, Tensor>> outputs{{"logits", torch::zeros({1, 1, 4})},
                                                            {"pred_boxes", torch::zeros({1, 1, 4})}};
  write(outputs, {});
  EXPECT_THAT([&] { open(); }, FailsNaming("model.onnx.yaml"));
  write_file(folder / "config.json", R"({"id2label": {"0": "N/A", "10": "van", "2": "cab"}})");
  EXPECT_THAT(open()->classes(), ElementsAre("cab", "van"));
  write(outputs, {{"names", R"({0: "men's", 1: 'a \'b\' "c"', 2: 'no', 3: 'a\\b'})"}});
  EXPECT_THAT(open()->classes(), ElementsAre("men's", R"(a 'b' "c")", "no", R"(a\b)"));
  write_file(folder / "onnx/model.onnx.yaml", "\xEF\xBB\xBFnames:\r\n- voilà\r\n");
  EXPECT_THAT(open()->classes(), ElementsAre("voilà"));
}

TEST_F(Onnx, FaultsAreNamed) {
  EXPECT_THAT([&] { open(); }, FailsNaming("no such file"));
  write_file(file, "not a model");
  EXPECT_THAT([&] { open(); }, FailsNaming("cannot load"));
  write({{"output0", torch::zeros({1, 9, 50})}});
  EXPECT_THAT([&] { detect(); }, FailsNaming("output0 [1, 9, 50]"));
  EXPECT_THAT([&] { onnx_segmenter(file, torch::kCPU); }, FailsNaming("no masks"));
  write_lists({{"names", "[car, bus]"}}, 2);
  EXPECT_THAT([&] { detect(); }, FailsNaming("class 2"));
  write_lists({{"task", "obb"}});
  EXPECT_THAT([&] { open(); }, FailsNaming("obb"));
  write_lists({{"blindspot", "{format: 2}"}});
  EXPECT_THAT([&] { open(); }, FailsNaming("format 2"));

  write_lists({{"names", "[car, bus]"}});
  for (const auto& [text, named] : std::map<std::string, std::string>{{"nmaes: [car]", "nmaes"},
                                                                      {"mean: [124, 116, 104]", "255"},
                                                                      {"resize: crop", "letterbox"},
                                                                      {"stride: 0", "stride"},
                                                                      {"names: [car", "model.onnx.yaml"}}) {
    write_file(folder / "onnx/model.onnx.yaml", text);
    EXPECT_THAT([&] { open(); }, FailsNaming(named));
  }
}

TEST_F(Onnx, ASegmenterTakesTheInstanceThatFitsTheBox) {
  const Tensor masks = torch::zeros({2, 1, 100, 100});
  masks[0].fill_(1);
  masks[1].narrow(1, 20, 10).fill_(1);
  write({{"boxes", tensor({{0., 0., 100., 100.}, {10., 20., 30., 60.}})},
         {"labels", tensor({3, 3})},
         {"scores", tensor({0.99, 0.6})},
         {"masks", masks}},
        {});
  const auto segmenter = onnx_segmenter(file, torch::kCPU);
  const cv::Mat mask = segmenter->segment(picture.pixels, stretched);
  EXPECT_EQ(cv::countNonZero(mask), 400);
  EXPECT_EQ(cv::countNonZero(mask({20, 20, 40, 10})), 400);
  EXPECT_EQ(cv::countNonZero(segmenter->segment(picture.pixels, {150, 0, 10, 10})), 0);
}

TEST_F(Onnx, AYoloMaskIsAWeightedSumOfMaps) {
  // The first map is positive on the left half, and the second everywhere.
  const Tensor maps = torch::ones({1, 2, 25, 50});
  maps[0][0].narrow(1, 25, 25).fill_(-1);
  write({{"output0", tensor({50., 50., 20., 10., 0.1, 0.9, 2., 0.}).view({1, 8, 1})}, {"output1", maps}});
  const cv::Mat mask = onnx_segmenter(file, torch::kCPU)->segment(picture.pixels, {80, 40, 40, 20});
  EXPECT_EQ(cv::countNonZero(mask), 400);
  EXPECT_EQ(cv::countNonZero(mask({80, 40, 20, 20})), 400);
}

TEST_F(Onnx, AnExportKeepsItsClassesAndMayFindNothing) {
  StoredDetector stored{"yolov8n", {R"(say "men's")", "=1+1", R"(a\'b)", "null"}, 96};
  const nn::DetectorNetwork maker(nn::Scope(stored.weights, torch::kCPU).creating(0), stored.architecture, 4);
  for (auto& [name, weights] : stored.weights.tensors) {
    if (name.ends_with("to_classes.bias")) weights.fill_(-20);
  }
  write_onnx(file, stored);
  EXPECT_EQ(open()->classes(), stored.classes);
  EXPECT_EQ(open()->input_size(), 96);
  EXPECT_THAT(open()->detect({&picture, 1}, 0)[0], testing::IsEmpty());
}

}  // namespace
}  // namespace blindspot
