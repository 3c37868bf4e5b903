#include "nn/vision/vit.h"

namespace blindspot::nn {
namespace {

using Family = VitConfig::Family;

Encoder blocks(const Scope& scope, const VitConfig& config) {
  if (config.family != Family::dinov2) return {scope / "encoder.layers", config.encoder};
  return {scope / "encoder.layer",
          config.encoder,
          {.attention = "attention",
           .projections = {"attention.query", "attention.key", "attention.value", "output.dense"},
           .attention_norm = "norm1",
           .feed_forward_norm = "norm2",
           .attention_gain = "layer_scale1",
           .feed_forward_gain = "layer_scale2"}};
}

/// The positions of a square grid of patches, [from², width], stretched to [to², width].
Tensor stretched(const Tensor& positions, std::int64_t from, std::int64_t to) {
  if (from == to) return positions;
  const Tensor maps = positions.view({1, from, from, -1}).permute({0, 3, 1, 2});
  return torch::upsample_bicubic2d(maps, {to, to}, /*align_corners=*/false)[0].flatten(1).t().contiguous();
}

}  // namespace

Tensor squares_of(const Tensor& grid, std::int64_t side) {
  const std::int64_t rows = grid.size(1) / side, columns = grid.size(2) / side;
  return grid.slice(1, 0, rows * side)
      .slice(2, 0, columns * side)
      .reshape({grid.size(0), rows, side, columns, -1})
      .transpose(2, 3)
      .reshape({grid.size(0), rows * columns, -1});
}

Vit::Vit(const Scope& scope, const VitConfig& config)
    : patch_(config.patch), encoder_(blocks(scope, config)) {
  const bool clip = config.family == Family::clip, dino = config.family == Family::dinov2;
  const std::int64_t width = config.encoder.width, grid = config.stored_side / patch_;
  const std::int64_t classes = clip || dino ? 1 : 0, tokens = classes + grid * grid;
  const auto stored = [&](const std::string& name, at::IntArrayRef shape) {
    return (scope / "embeddings").buffer(name, shape, fan_in_uniform());
  };
  const auto norm = [&](const char* name) {
    return layer_norm(scope / name, width, config.encoder.norm_epsilon);
  };

  const std::string filter = dino ? "patch_embeddings.projection" : "patch_embedding";
  filter_ = stored(filter + ".weight", {width, 3, patch_, patch_}).permute({0, 2, 3, 1}).flatten(1);
  const Tensor positions = dino ? stored("position_embeddings", {1, tokens, width})[0]
                                : stored("position_embedding.weight", {tokens, width});
  positions_ = stretched(positions.slice(0, classes), grid, config.side / patch_);
  if (!clip) positions_ = positions_ + stored(filter + ".bias", {width});
  if (classes > 0) {
    const Tensor token = dino ? stored("cls_token", {1, 1, width}) : stored("class_embedding", {width});
    class_token_ = token.view({1, 1, width}) + positions[0];
  }
  if (clip) first_norm_ = norm("pre_layrnorm");  // So spelt in the checkpoints.
  last_norm_ = norm(dino ? "layernorm" : "post_layernorm");
}

Tensor Vit::operator()(const Tensor& images) const {
  Tensor tokens = torch::linear(squares_of(images.permute({0, 2, 3, 1}), patch_), filter_) + positions_;
  if (class_token_.defined()) tokens = torch::cat({class_token_.expand({images.size(0), 1, -1}), tokens}, 1);
  return last_norm_(encoder_(first_norm_(tokens), {.first_only = class_token_.defined()}));
}

}  // namespace blindspot::nn
