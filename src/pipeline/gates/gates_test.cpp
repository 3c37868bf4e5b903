#include "pipeline/gates/gate.h"
#include "pipeline/outpaint/stand_ins_test.h"
#include "testing/support.h"

namespace blindspot {
namespace {

using testing::HasSubstr;

struct Gates : testing::Test {
  Exhibit judge(const Picture& picture, bool hard = false) {
    Exhibit exhibit{picture, hard};
    Inspector(options, standard, models, progress).judge({&exhibit, 1});
    return exhibit;
  }
  std::string reason(const Picture& picture, bool hard = false) {
    return judge(picture, hard).judgement.reason;
  }
  Picture with_one_thing() const {
    Picture picture{scene.clone()};
    picture.objects = {{0, draw_thing(picture.pixels, {30, 60, 60, 40})}};
    return picture;
  }

  GateOptions options;
  Standard standard{.usual_gates = {"blank", "tiled", "objects"}, .classes = {"sedan", "car"}};
  StandIns models;
  Progress progress;
  const cv::Mat scene = grey_scene({128, 128}, 1);
};

TEST_F(Gates, RejectBlankTiledAndPatchedPictures) {
  EXPECT_EQ(reason({scene}), "");
  EXPECT_THAT(reason({cv::Mat(64, 64, CV_8UC3, cv::Scalar::all(0))}, true), HasSubstr("it is blank"));
  cv::Mat unpainted = scene.clone();
  unpainted.rowRange(0, 90) = cv::Scalar::all(255);
  EXPECT_THAT(reason({unpainted}), HasSubstr("much of it is blank"));
  EXPECT_THAT(reason({cv::repeat(scene, 3, 3)}), HasSubstr("it is tiled"));
  cv::Mat patched;
  cv::hconcat(scene, grey_scene({128, 128}, 2) / 2, patched);
  EXPECT_THAT(reason({patched}), HasSubstr("it is a patchwork"));
}

TEST_F(Gates, NeedEachObjectToBeFoundAndToFillItsBox) {
  Picture picture = with_one_thing();
  EXPECT_EQ(reason(picture), "");
  picture.objects[0].box.width *= 1.5;
  EXPECT_THAT(reason(picture), HasSubstr("does not fill its box: sedan"));
  picture.pixels = scene;
  EXPECT_THAT(reason(picture), HasSubstr("no longer found"));
  EXPECT_EQ(reason(picture, true), "");
  EXPECT_EQ(reason({scene / 4, picture.objects}), "");
}

TEST_F(Gates, RejectAnObjectThatIsBlottedOut) {
  options.gates = {"damage"};
  Picture picture{scene.clone(), {{0, Box(20, 20, 90, 90)}}};
  EXPECT_THAT(reason(picture), testing::Not(HasSubstr("blotted out")));
  picture.pixels({20, 20, 45, 90}) = cv::Scalar::all(90);
  EXPECT_THAT(reason(picture), HasSubstr("its object is blotted out"));
}

TEST_F(Gates, RejectLabelOrIgnoreAnExtraObject) {
  Picture picture = with_one_thing();
  const Box extra = draw_thing(picture.pixels, {90, 10, 30, 20});
  EXPECT_THAT(reason(picture), HasSubstr("an extra object: car at 105, 20"));
  options.extras = Extras::label;
  EXPECT_EQ(judge(picture).picture.objects.back(), (Object{1, extra}));
  options.extras = Extras::ignore;
  EXPECT_EQ(judge(picture).picture.objects.back(), (Object{1, extra, true}));
}

TEST_F(Gates, IgnoreASpeckFarOff) {
  Picture picture = with_one_thing();
  const Box speck = draw_thing(picture.pixels, {100, 30, 9, 6});
  EXPECT_EQ(reason(picture), "");
  EXPECT_EQ(judge(picture).picture.objects.back(), (Object{1, speck, true}));
}

TEST_F(Gates, CountObjectsWithoutLabels) {
  standard.classes.clear();
  const Picture picture{with_one_thing().pixels};
  options.expect = 1;
  EXPECT_EQ(reason(picture), "");
  options.expect = 0;
  EXPECT_THAT(reason(picture), HasSubstr("an extra object"));
  options.classes = {"Person"};
  EXPECT_EQ(reason(picture), "");
  options.expect = 1;
  EXPECT_THAT(reason(picture), HasSubstr("wrong number of objects: 0, not 1"));
  options.classes = {"lorry"};
  EXPECT_THAT([&] { reason(picture); }, FailsNaming("no class lorry"));
}

TEST_F(Gates, NeverPassSilentlyWithoutTheirWeights) {
  NoModels none;
  const Inspector inspector(options, standard, none, progress);
  EXPECT_THAT(inspector.gates(), testing::ElementsAre("blank", "tiled"));
  EXPECT_EQ(inspector.skipped().at("objects"), "no labeller here");
  options.min_clip_iqa = 0.5;
  EXPECT_THAT([&] { Inspector(options, standard, none, progress); },
              FailsNaming("the clip-iqa gate cannot run"));
}

TEST_F(Gates, FitTheirLimitsToRealImages) {
  const TempFolder folder;
  const auto on_white = [](int seed) {
    cv::Mat pixels(128, 128, CV_8UC3, cv::Scalar::all(255));
    grey_scene({50, 50}, seed).copyTo(pixels({40, 40, 50, 50}));
    return pixels;
  };
  for (int i = 0; i < 8; ++i) write_image(folder / fmt::format("real/{}.png", i), on_white(i));
  write_image(folder / "new.png", on_white(8));
  options.gates = {"blank"};
  EXPECT_FALSE(gate(folder / "new.png", {}, options, models, progress).images.at(0).judgement.accepted);
  EXPECT_TRUE(
      gate(folder / "new.png", folder / "real", options, models, progress).images.at(0).judgement.accepted);
}

TEST_F(Gates, KeepRealOutpaintingsAndRejectThemRuined) {
  REQUIRE_SHARED("data/outpainted/images");
  standard.usual_gates = {"blank", "tiled", "brisque"};
  Inspector inspector(options, standard, models, progress);
  std::vector<Exhibit> exhibits;
  for (const fs::path& file : list_images(shared("data/outpainted/images")))
    exhibits.push_back({{read_image(file)}});
  inspector.judge(exhibits);
  EXPECT_GE(std::ranges::count_if(exhibits, [](const auto& one) { return one.judgement.accepted; }), 26);

  cv::Mat blurred;
  cv::GaussianBlur(exhibits[0].picture.pixels, blurred, {}, 4);
  EXPECT_THAT(reason({blurred}), HasSubstr("it looks distorted"));
  EXPECT_EQ(reason({blurred}, true), "");
}

}  // namespace
}  // namespace blindspot
