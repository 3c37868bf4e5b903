#include "core/json.h"
#include "models/detector/batch.h"
#include "models/detector/suppress.h"
#include "models/onnx/card.h"
#include "models/onnx/onnx.h"
#include "models/onnx/translate.h"
#include "nn/detector/network.h"

namespace blindspot::onnx {
namespace {

constexpr int kFloatCode = 1;

/// What a detector says of each anchor: corners [1, anchors, 4] and scores [1, anchors, classes].
struct Anchored {
  Value boxes, scores;
};

/// The height and the width of images, as floats.
Value size_of(Graph& g, const Value& images) {
  return g.node("Cast", {g.node("Shape", {images}, {{"start", 2}})}, {{"to", kFloatCode}});
}

/// As `to_batch`.
Value padded(Graph& g, const Value& images) {
  const Value size = g.node("Shape", {images}, {{"start", 2}});
  const Value lacking = g.node("Mod", {g.node("Neg", {size}), g.integers({nn::kStrides.back()})});
  const Value pads = g.node("Concat", {g.integers(Integers(6, 0)), lacking}, {{"axis", 0}});
  return g.node("Pad", {images, pads, g.scalar(kPaddingGrey / 255.0)});
}

/// As `anchors_of`, for whatever size the images have.
Value anchors_on(Graph& g, const Value& images) {
  const Value size = size_of(g, images);
  std::vector<Value> levels;
  for (const int stride : nn::kStrides) {
    const auto centres = [&](std::int64_t axis, const Integers& shape, c10::ArrayRef<float> column) {
      const Value end = g.node("Gather", {size, g.constant(torch::scalar_tensor(axis, torch::kInt64))});
      const Value range = g.node("Range", {g.scalar(stride / 2.0), end, g.scalar(stride)});
      return g.node("Mul",
                    {g.node("Reshape", {range, g.integers(shape)}), g.constant(torch::tensor(column))});
    };
    const Value grid = g.node("Add", {centres(0, {-1, 1, 1}, {0, 1, 0}), centres(1, {-1, 1}, {1, 0, 0})});
    const Value cells = g.node("Add", {grid, g.constant(torch::tensor({0.0, 0.0, 1.0 * stride}))});
    levels.push_back(g.node("Reshape", {cells, g.integers({-1, 3})}));
  }
  return g.node("Concat", levels, {{"axis", 0}});
}

/// The network itself is not written again: it runs once, and its operators are translated.
Anchored traced(Graph& g, StoredDetector& stored, const Value& canvas) {
  const Tensor images = torch::zeros({1, 3, 64, 64});
  Tensor anchors, boxes, scores;
  const std::vector<nn::Call> calls = nn::trace([&] {
    const nn::DetectorNetwork network(nn::Scope(stored.weights, torch::kCPU), stored.architecture,
                                      std::ssize(stored.classes));
    const nn::Outputs outputs = network(images);
    anchors = nn::anchors_of(outputs.grids, torch::kCPU);
    boxes = nn::decode_boxes(outputs.sides, anchors);
    scores = outputs.logits.sigmoid();
  });
  Values values{{images.unsafeGetTensorImpl(), canvas},
                {anchors.unsafeGetTensorImpl(), anchors_on(g, canvas)}};
  translate(calls, g, values);
  return {g.named("anchor_boxes", values.at(boxes.unsafeGetTensorImpl())),
          g.named("anchor_scores", values.at(scores.unsafeGetTensorImpl()))};
}

/// With boxes cut to the images, and no score for those of which nothing is left.
Anchored clipped(Graph& g, const Anchored& all, const Value& images) {
  const Value limits = g.node("Gather", {size_of(g, images), g.integers({1, 0, 1, 0})});
  const Value boxes = g.node("Min", {g.node("Relu", {all.boxes}), limits});
  const Value sides = g.node("Sub", {g.narrow(boxes, 2, 2, 2), g.narrow(boxes, 2, 0, 2)});
  const Value any_left = g.node("Sign", {g.node("ReduceMin", {sides}, {{"axes", Integers{2}}})});
  return {boxes, g.node("Mul", {all.scores, any_left})};
}

/// As `suppress`.
void add_outputs(Graph& g, const Anchored& all) {
  const Value most = g.integers({kMaxBoxes});
  const Value by_class = g.node("Transpose", {all.scores}, {{"perm", Integers{0, 2, 1}}});
  // Rows of image, class and anchor.
  const Value kept = g.node("NonMaxSuppression",
                            {all.boxes, by_class, most, g.scalar(kMaxOverlap), g.scalar(kScoringMinScore)});
  const Value scores = g.node("GatherND", {by_class, kept});
  const std::vector<Value> best =
      g.nodes(2, "TopK", {scores, g.node("Min", {g.node("Shape", {scores}), most})});
  const auto column = [&, rows = g.node("Gather", {kept, best[1]})](int index) {
    return g.node("Squeeze", {g.narrow(rows, 1, index, 1), g.integers({1})});
  };
  const Value boxes = g.node("Gather", {g.node("Squeeze", {all.boxes, g.integers({0})}), column(2)});
  g.output("boxes", boxes, torch::kFloat32, {"count", 4});
  g.output("labels", column(1), torch::kInt64, {"count"});
  g.output("scores", best[0], torch::kFloat32, {"count"});
}

}  // namespace
}  // namespace blindspot::onnx

void blindspot::write_onnx(const fs::path& file, StoredDetector detector) {
  using namespace onnx;
  Graph graph;
  const Value images = graph.input("images", {1, 3, "height", "width"});
  add_outputs(graph, clipped(graph, traced(graph, detector, padded(graph, images)), images));

  const Json card{{"format", kCardFormat}, {"resize", "fit"},   {"imgsz", detector.size},
                  {"channels", "rgb"},     {"mean", {0, 0, 0}}, {"std", {1, 1, 1}}};
  const std::string description = fmt::format(
      "Takes one RGB image with values from 0 to 1, scaled so that its long side is {} pixels. Gives boxes "
      "as "
      "left, top, right and bottom in that image's pixels, labels that index the metadata `names`, and "
      "scores, "
      "best first.",
      detector.size);
  write_file(file,
             graph.model(description, {{"names", Json(detector.classes).dump()}, {kCardKey, card.dump()}}));
}
