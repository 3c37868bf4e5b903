#include "nn/vision/detr.h"

#include <numbers>

namespace blindspot::nn {
namespace {

const BlockLayout kLayout = {.norm_first = false,
                             .attention_norm = "self_attn_layer_norm",
                             .up = "fc1",
                             .down = "fc2",
                             .feed_forward_norm = "final_layer_norm"};

/// [length, count]: a sine and a cosine for each of count / 2 frequencies. The fastest turns once.
Tensor waves(std::int64_t length, std::int64_t count, const torch::TensorOptions& options) {
  const Tensor places = torch::arange(1, length + 1, options) * (2 * std::numbers::pi / length);
  const Tensor angles = places.unsqueeze(1) / torch::pow(10000, torch::arange(0, count, 2, options) / count);
  return torch::stack({angles.sin(), angles.cos()}, 2).flatten(1);
}

/// [rows × columns, width]: each cell's row, then its column.
Tensor grid_positions(std::int64_t rows, std::int64_t columns, std::int64_t width,
                      const torch::TensorOptions& options) {
  const Tensor down = waves(rows, width / 2, options).repeat_interleave(columns, 0);
  return torch::cat({down, waves(columns, width / 2, options).repeat({rows, 1})}, 1);
}

}  // namespace

Detr::Detr(const Scope& scope, const DetrConfig& config)
    : encoder_(scope / "model.encoder.layers", config.encoder, kLayout) {
  const Scope model = scope / "model";
  const std::int64_t width = config.encoder.width;
  const auto norm = [&](const Scope& own) { return layer_norm(own, width, config.decoder.norm_epsilon); };
  filter_ =
      model.buffer("input_projection.weight", {width, config.channels, 1, 1}, fan_in_uniform()).flatten(1);
  bias_ = model.buffer("input_projection.bias", {width}, filled(0));
  queries_ = model.buffer("query_position_embeddings.weight", {config.queries, width}, fan_in_uniform());
  for (int index = 0; index < config.decoder.layers; ++index) {
    const Scope own = model / "decoder.layers" / index;
    decoder_.push_back({attention(own / "self_attn", width, config.decoder.heads),
                        attention(own / "encoder_attn", width, config.decoder.heads),
                        norm(own / kLayout.attention_norm), norm(own / "encoder_attn_layer_norm"),
                        feed_forward(own, config.decoder, kLayout), norm(own / kLayout.feed_forward_norm)});
  }
  last_norm_ = norm(model / "decoder.layernorm");
  const Scope box = scope / "bbox_predictor.layers";
  to_box_ = chain({linear(box / 0, width, width), nonlinearity("relu"), linear(box / 1, width, width),
                   nonlinearity("relu"), linear(box / 2, width, 4)});
  to_classes_ = linear(scope / "class_labels_classifier", width, config.classes + 1);
}

Tensor Detr::decode(const Tensor& image, const Tensor& positions) const {
  const Tensor placed_image = image + positions;
  Tensor states = image.new_zeros({image.size(0), queries_.size(0), queries_.size(1)});
  for (const DecoderBlock& block : decoder_) {
    const Tensor placed = states + queries_;
    states = block.queries_norm(block.among_queries(placed, placed, states).add_(states));
    states = block.image_norm(block.on_image(states + queries_, placed_image, image).add_(states));
    states = block.feed_forward_norm(block.feed_forward(states).add_(states));
  }
  return last_norm_(states);
}

Tensor Detr::operator()(const Tensor& maps) const {
  const Tensor cells = torch::linear(maps.permute({0, 2, 3, 1}).flatten(1, 2), filter_, bias_);
  const Tensor positions = grid_positions(maps.size(2), maps.size(3), cells.size(2), cells.options());
  const Tensor states = decode(encoder_(cells, {.positions = positions}), positions);
  return torch::cat({to_box_(states).sigmoid_(), to_classes_(states)}, 2);
}

}  // namespace blindspot::nn
