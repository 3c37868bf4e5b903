#include <sys/wait.h>
#include <yaml-cpp/yaml.h>

#include "cli/config.h"
#include "core/json.h"
#include "dataset/image.h"
#include "render/demo.h"
#include "testing/support.h"

namespace blindspot {
namespace {

using testing::HasSubstr;

/// The smallest run that goes through every stage, with no download.
constexpr std::string_view kSmallGrow =
    "grow data --model yolo11n --size 96 --steps 6 --count 24 --embedder none --strategy manual --threads 1";

/// Runs the executable as a user would, in a folder that holds the demo's dataset as `data`.
class Commands : public testing::Test {
 protected:
  struct Result {
    int status;
    std::string out, err;
  };

  void SetUp() override { draw_demo(folder / "data", 0); }

  Result run(std::string_view arguments, std::string_view before = "") const {
    const std::string line = fmt::format("cd '{}' && {} '{}' {} >out.txt 2>err.txt", folder.path().string(),
                                         before, BLINDSPOT_EXECUTABLE, arguments);
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
    return {WEXITSTATUS(status), read_file(folder / "out.txt"), read_file(folder / "err.txt")};
  }

  Json json(std::string_view arguments) const {
    const Result result = run(fmt::format("{} --json", arguments));
    EXPECT_EQ(result.status, 0) << result.err;
    return Json::parse(result.out);
  }

  void expect_refusal(std::string_view arguments, int status, const std::string& named) const {
    const Result result = run(arguments);
    EXPECT_EQ(result.status, status) << arguments;
    EXPECT_THAT(result.err, HasSubstr(named));
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result.err;
    EXPECT_FALSE(fs::exists(folder / "run")) << arguments;
  }

  fs::path images(const char* split) const { return fs::path("data") / split / "images"; }

  TempFolder folder;
};

TEST_F(Commands, BadInputGetsOneLineThatNamesIt) {
  expect_refusal("grow absent.yaml --out run", 1, "absent.yaml");
  expect_refusal("grow data --out run --runds 2", 2, "--runds; did you mean --rounds?");
  expect_refusal("grow data --output run", 2, "--output");
  expect_refusal("grow data --out run --want 'night, hail storm'", 2, "hail storm");
  expect_refusal("grow data --out run --want night --forbid night", 2, "night");
  expect_refusal("grow data --out run --time 20", 2, "20m");
  expect_refusal("grow data --out run --reject absent.txt", 1, "absent.txt");
  expect_refusal("report data", 1, "no finished run");
  expect_refusal("report data --out data/data.yaml", 2, ".html");
  expect_refusal("generate bus --generator render --out run --size 5x", 2, "768x512");
  expect_refusal("generate bus --generator 'http://127.0.0.1#parallel=0' --out run", 2, "parallel=");
  expect_refusal("rephrase bus --model 'http://127.0.0.1#parallel=0'", 2, "parallel=");
  expect_refusal("label data --class-map car --out run", 2, "theirs=ours");
  expect_refusal("gorw data --out run", 2, "gorw");
  expect_refusal("predict absent.safetensors data", 1, "absent.safetensors");
  fs::create_directory(folder / "nothing");
  expect_refusal("train nothing --out run", 1, "nothing");

  const fs::path image = fs::directory_iterator(folder / images("val"))->path();
  write_file(image, read_file(image).substr(0, 900));
  expect_refusal("grow data --out run", 1, image.filename());
}

TEST_F(Commands, AFolderThatHoldsSomethingElseIsLeftAlone) {
  write_file(folder / "mine/summary.json", "mine");
  for (const char* command :
       {"grow data", "grow data --preview", "train data", "demo", "convert data --to coco"}) {
    expect_refusal(fmt::format("{} --out mine", command), 1, "mine");
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "mine"), {}), 1);
  EXPECT_EQ(read_file(folder / "mine/summary.json"), "mine");
}

TEST_F(Commands, OfflineWithNothingCachedSaysWhatToFetch) {
  const Result result = run("grow data --out run", "HF_HUB_OFFLINE=1 HF_HUB_CACHE=cache");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("timm/resnet18.a1_in1k/resolve/main/model.safetensors"));

  const Result unworded =
      run("grow data --out run --model yolo11n --size 96", "HF_HUB_OFFLINE=1 HF_HUB_CACHE=cache");
  EXPECT_EQ(unworded.status, 1);
  EXPECT_THAT(unworded.err, testing::AllOf(HasSubstr("SmolLM2-135M-Instruct/resolve/main/"),
                                           HasSubstr("--strategy manual")));
  EXPECT_FALSE(fs::exists(folder / "run/work"));
}

TEST_F(Commands, EveryKeyOfEveryPresetIsAFlagThatTakesItsValue) {
  // Each goes as far as reading its input.
  const std::map<std::string, std::string> inputs{{"gate", "absent"},
                                                  {"generate", "words --image absent --out run"},
                                                  {"rephrase", "--captions absent"},
                                                  {"tune rephraser", "--pairs absent --out run"}};
  for (const auto& [name, text] : presets()) {
    for (const auto& section : YAML::Load(std::string(text))) {
      const std::string command = section.first.Scalar();
      if (command == "format") continue;
      expect_refusal(fmt::format("{} {} --preset {}", command,
                                 inputs.contains(command) ? inputs.at(command) : "absent --out run", name),
                     1, "absent");
    }
  }
}

TEST_F(Commands, StatusFollowsARunThatFailsAndOneThatIsKilled) {
  expect_refusal("status data", 1, "not the folder of a run");
  // This trainer asks after the run that it is part of.
  write_file(folder / "ask.sh",
             fmt::format("'{}' status job --json >asked.json; exit 3", BLINDSPOT_EXECUTABLE));
  EXPECT_EQ(
      run("grow data --out job --embedder none --strategy manual --trainer 'sh ask.sh {data} {out}'").status,
      1);
  EXPECT_EQ(Json::parse(read_file(folder / "asked.json"))["state"], "running");
  EXPECT_THAT(run("status job").out, testing::AllOf(HasSubstr("failed"), HasSubstr("ended with status 3")));

  write_file(folder / "ask.sh", "kill -KILL $PPID");
  run("grow --config job/config.yaml --out again");
  EXPECT_EQ(json("status again")["state"], "stopped");
}

TEST_F(Commands, BashCompletesCommandsFlagsAndChoices) {
  write_file(folder / "tab.sh", R"sh(source <("$1" completion bash)
    COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _blindspot blindspot "${!#}"; echo "${COMPREPLY[*]}")sh");
  EXPECT_EQ(run("gro", "bash tab.sh").out, "grow\n");
  EXPECT_EQ(run("tune rephraser --pai", "bash tab.sh").out, "--pairs\n");
  EXPECT_EQ(run("grow data --select ''", "bash tab.sh").out, "band loss random\n");
  EXPECT_EQ(run("grow data --out ''", "bash tab.sh").out, "\n");
}

TEST_F(Commands, VersionNamesTheDeviceAndTheLibraries) {
  EXPECT_THAT(run("--version").out,
              testing::ContainsRegex("^blindspot [0-9.]+\nDevice: +(cpu|cuda).*libtorch [0-9]"));
}

TEST_F(Commands, PreviewWritesASheetAndTrainsNothing) {
  EXPECT_GT(read_image(folder / json("grow data --out run --preview")["preview"].get<std::string>()).cols,
            1000);
  EXPECT_FALSE(fs::exists(folder / "run/work"));
}

TEST_F(Commands, GrowWritesItsSummaryAndReport) {
  const Json summary = json(fmt::format("{} --out whole", kSmallGrow));
  EXPECT_EQ(summary["format"], 1);
  EXPECT_EQ(json("status whole")["state"], "finished");
  EXPECT_EQ(summary["arms"]["real_only"]["steps"], 9);
  EXPECT_THAT(read_file(folder / "whole/report.html"), HasSubstr("real_only"));
}

TEST_F(Commands, APretrainedDetectorLearnsAndPredictGivesTheBoxesThatEvalScores) {
  const Result trained = run("train data --out run --size 160 --epochs 5 --json");
  if (trained.err.contains("cannot get model.safetensors") && std::getenv("CI") == nullptr) {
    GTEST_SKIP() << "needs timm/resnet18.a1_in1k";
  }
  ASSERT_EQ(trained.status, 0) << trained.err;
  const double ap = Json::parse(trained.out)["val_AP"];
  EXPECT_GT(ap, 0.1);

  write_file(folder / "boxes.json",
             json(fmt::format("predict run {} --min-score 0.001", images("val").string())).dump());
  EXPECT_NEAR(json("eval data --split val --detections boxes.json")["AP"], ap, 1e-9);
  EXPECT_NEAR(json("eval data --split val --detector run/detector.safetensors")["AP"], ap, 1e-9);

  const fs::path image = images("val") / "val-000.jpg";
  ASSERT_FALSE(json(fmt::format("predict run {} --draw drawn", image.string())).empty());
  EXPECT_GT(cv::norm(read_image(folder / image), read_image(folder / "drawn/val-000.jpg"), cv::NORM_INF),
            100);
}

}  // namespace
}  // namespace blindspot
