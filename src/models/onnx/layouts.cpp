#include "models/onnx/layouts.h"

#include "core/error.h"
#include "models/detector/suppress.h"

namespace blindspot::onnx {
namespace {

/// A row in each for each box.
struct Table {
  Tensor corners, scores, labels, masks;
};

Tensor corners_of(const Tensor& centred) {
  const Tensor centres = centred.narrow(1, 0, 2), halves = centred.narrow(1, 2, 2) / 2;
  return torch::cat({centres - halves, centres + halves}, 1);
}

Tensor corners_on(cv::Size canvas, const Tensor& shares) {
  return corners_of(shares) * torch::tensor({canvas.width, canvas.height, canvas.width, canvas.height});
}

/// Every YOLO layout ends its rows with weights for masks, if it has any.
std::optional<Table> read_yolo(const Card& card, const Pass& pass) {
  const std::vector<Tensor>& outputs = pass.outputs;
  if (outputs[0].dim() != 3) return std::nullopt;
  const std::int64_t weights = outputs.size() == 2 && outputs[1].dim() == 4 ? outputs[1].size(1) : 0;
  const std::int64_t classes = card.class_count();
  Tensor rows = outputs[0][0].to(torch::kFloat32);
  Table table;
  if (card.layout != Layout::anchors) {
    if (rows.size(1) != 6 + weights) return std::nullopt;
    const Tensor boxes = rows.narrow(1, 0, 4);
    table = {card.layout == Layout::centred ? corners_on(pass.canvas, boxes) : boxes, rows.select(1, 4),
             rows.select(1, 5)};
  } else {
    // YOLOv5 has its anchors first, and the chance of any object before those of the classes.
    const bool v5 = rows.size(0) != 4 + classes + weights;
    if (!v5) rows = rows.t();
    if (classes == 0 || rows.size(1) != (v5 ? 5 : 4) + classes + weights) return std::nullopt;
    const auto [scores, labels] = rows.narrow(1, v5 ? 5 : 4, classes).max(1);
    table = {corners_of(rows), v5 ? scores * rows.select(1, 4) : scores, labels};
  }
  if (weights > 0) table.masks = rows.slice(1, -weights);
  return table;
}

/// The output with the first of these endings of a name that any has.
Tensor named(const Session& session, const Pass& pass, std::initializer_list<std::string_view> endings) {
  for (const std::string_view ending : endings) {
    for (std::size_t i = 0; i < pass.outputs.size(); ++i) {
      if (session.outputs[i].name.ends_with(ending)) return pass.outputs[i];
    }
  }
  return {};
}

std::optional<Table> read_queries(const Session& session, const Card& card, const Pass& pass) {
  const Tensor batch = named(session, pass, {"logits", "labels"}),
               boxes = named(session, pass, {"boxes", "dets"});
  if (batch.dim() != 3 || !boxes.defined() ||
      boxes.sizes() != c10::IntArrayRef{batch.size(0), batch.size(1), 4})
    return std::nullopt;
  const Tensor logits = batch[0].to(torch::kFloat32),
               corners = corners_on(pass.canvas, boxes[0].to(torch::kFloat32));
  const std::int64_t columns = logits.size(1), classes = card.class_count();
  if (columns < classes) return std::nullopt;
  // DETR's last logit is for no object. Its successors have none, and judge each class by itself.
  if (columns > classes && named(session, pass, {"logits"}).defined()) {
    const auto [scores, labels] = logits.softmax(1).narrow(1, 0, columns - 1).max(1);
    return Table{corners, scores, labels};
  }
  const auto [scores, cells] = logits.narrow(1, 0, classes)
                                   .sigmoid()
                                   .flatten()
                                   .topk(std::min<std::int64_t>(kMaxBoxes, logits.size(0) * classes));
  return Table{corners.index_select(0, cells.div(classes, "floor")), scores, cells % classes};
}

/// Outputs are told apart by their types and shapes, since torchvision gives them no names.
std::optional<Table> read_lists(const Session& session, const Pass& pass) {
  const auto counts = [](const Tensor& output) { return !output.is_floating_point(); };
  Tensor labels = named(session, pass, {"labels"});
  if (!labels.defined() && std::ranges::count_if(pass.outputs, counts) == 1)
    labels = *std::ranges::find_if(pass.outputs, counts);
  if (!labels.defined() || labels.dim() < 1 || labels.dim() > 2) return std::nullopt;

  const bool batched = labels.dim() == 2;
  Table table{.labels = batched ? labels[0] : labels};
  for (const Tensor& output : pass.outputs) {
    if (output.is_same(labels) || output.dim() < labels.dim()) continue;
    const Tensor rows = batched ? output[0] : output;
    if (rows.size(0) != table.labels.size(0)) continue;
    if (rows.dim() == 1) table.scores = rows;
    if (rows.dim() == 2 && (rows.size(1) == 4 || rows.size(1) == 5)) table.corners = rows.narrow(1, 0, 4);
    if (rows.dim() == 2 && rows.size(1) == 5) table.scores = rows.select(1, 4);
    if (rows.dim() > 2) table.masks = rows.flatten(0, -3);
  }
  return table.corners.defined() && table.scores.defined() ? std::optional(table) : std::nullopt;
}

}  // namespace

std::vector<Instance> read_instances(const Session& session, const Card& card, const Pass& pass,
                                     double min_score) {
  const std::optional<Table> table = card.layout == Layout::lists     ? read_lists(session, pass)
                                     : card.layout == Layout::queries ? read_queries(session, card, pass)
                                                                      : read_yolo(card, pass);
  if (!table) {
    throw Error("{} gives {}, which is no known layout of boxes for {} classes", session.file.string(),
                to_string(session.outputs), card.class_count());
  }
  const Tensor corners = table->corners.to(torch::kFloat32), scores = table->scores.to(torch::kFloat32);
  const Tensor labels = table->labels.to(torch::kInt32);
  const auto corners_at = corners.accessor<float, 2>();
  const auto score_at = scores.accessor<float, 1>();
  const auto label_at = labels.accessor<int, 1>();

  std::vector<Instance> instances;
  for (std::int64_t row = 0; row < scores.size(0); ++row) {
    // Rows that only fill a fixed length score 0.
    if (!(score_at[row] >= min_score && score_at[row] > 0)) continue;
    const auto box = corners_at[row];
    instances.push_back({{label_at[row], Box::from_corners(box[0], box[1], box[2], box[3]), score_at[row]},
                         table->masks.defined() ? table->masks[row] : Tensor()});
  }
  return instances;
}

}  // namespace blindspot::onnx
