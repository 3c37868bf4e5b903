#include "pipeline/grow_test.h"

namespace blindspot::fakes {
namespace {

TEST_F(Grow, TheUsersDetectorSteersWhileOursIsTrained) {
  write_file(*(options.own.detector = folder / "mine.onnx"), std::to_string(kSeesAll));
  const Summary summary = run();
  auto conditions = summary.rounds.at(0).conditions;
  EXPECT_LT(conditions["night"], 12) << "it is not weak in the dark, though ours is";
  EXPECT_GT(summary.arm("yours")->test.ap, summary.arm("baseline")->test.ap);
  EXPECT_EQ(summary.handed_back, "grown");
  EXPECT_EQ(read_file(options.out / summary.arm("yours")->detector), read_file(*options.own.detector));
}

/// Notes its arguments and counts its images in `calls`, and sees in the dark if any image is synthetic.
constexpr std::string_view kTrainerScript = R"sh(
cd "$(dirname "$0")"; data=$(dirname "$1")
synthetic=$(ls "$data/images/train" | grep -c synthetic)
if [ -e broken ] && [ "$synthetic" != 0 ]; then echo "out of memory" >&2; exit 3; fi
echo $(ls "$data/images") $(ls "$data/images/train" | wc -l) $(basename "$3") >> calls
mkdir "$2/weights"; seq 5 > "$2/losses.txt"
if [ "$synthetic" = 0 ]; then echo 150 "$2"; else echo 60 "$2"; fi > "$2/weights/best.onnx"
)sh";

TEST_F(Grow, TheUsersCommandTrainsEveryArmOnEquallyManyImagesAndAFailedRunResumes) {
  struct Lines : Progress {
    void say(std::string_view line) override { last = line; }
    std::string last;
  } lines;
  options.out = folder / "a $(b) {out}";
  options.own.trainer = {"sh", folder / "train.sh", "{data}", "{out}", "{start}"};
  write_file(folder / "train.sh", kTrainerScript);
  write_file(folder / "broken", "");
  EXPECT_THAT([&] { grow(data, options, models, lines); }, FailsNaming("grown ended with status 3"));
  EXPECT_EQ(lines.last, "  | out of memory");

  fs::remove(folder / "broken");
  const Summary summary = run();
  EXPECT_EQ(read_file(folder / "calls"), "train val 12\ntrain val 48 best.onnx\ntrain val 48 best.onnx\n");
  EXPECT_THAT(models.jobs, testing::IsEmpty());
  EXPECT_GT(summary.gain.overall.low, 0);
  EXPECT_EQ(summary.arm("grown")->steps, 10);
  EXPECT_EQ(read_file(detector_file(options.out)), read_file(options.out / summary.arm("grown")->detector));
}

TEST_F(Grow, WithACommandTheUsersDetectorIsTheBaseline) {
  write_file(folder / "train.sh", kTrainerScript);
  write_file(folder / "mine.onnx", std::to_string(kSeesDayOnly));
  options.own = {folder / "mine.onnx", {"sh", folder / "train.sh", "{data}", "{out}", "{start}"}};
  EXPECT_EQ(run().arm("baseline")->steps, 0);
  EXPECT_EQ(read_file(folder / "calls"), "train val 48 mine.onnx\ntrain val 48 mine.onnx\n");

  options.own = {.trainer = {"true", "{data}", "{out}"}};
  EXPECT_THAT([&] { run(); }, FailsNaming("left no .onnx file"));
  options.own.detector = options.out / "detector.onnx";
  EXPECT_THAT([&] { run(); }, FailsNaming("is an input"));
}

}  // namespace
}  // namespace blindspot::fakes
