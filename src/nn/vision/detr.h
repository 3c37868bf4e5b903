#pragma once

#include "nn/layers/encoder.h"

namespace blindspot::nn {

struct DetrConfig {
  EncoderConfig encoder;
  EncoderConfig decoder;  ///< Of the same width.
  int channels = 0;       ///< Of the backbone's last maps.
  int queries = 0;
  int classes = 0;
};

/// DETR (Carion et al., arXiv:2005.12872) after its backbone, under transformers' tensor names.
class Detr {
 public:
  Detr(const Scope& scope, const DetrConfig& config);

  /// From the maps of images with no padding to [batch, queries, 4 + classes + 1]. A row is a box's centre,
  /// width and height as shares of the image, then a logit for each class, then one for no object.
  Tensor operator()(const Tensor& maps) const;

 private:
  struct DecoderBlock {
    Attention among_queries, on_image;
    Layer queries_norm, image_norm, feed_forward, feed_forward_norm;
  };

  Tensor decode(const Tensor& image, const Tensor& positions) const;

  Tensor filter_, bias_;
  Encoder encoder_;
  Tensor queries_;  ///< [queries, width]: what tells them apart.
  std::vector<DecoderBlock> decoder_;
  Layer last_norm_, to_box_, to_classes_;
};

}  // namespace blindspot::nn
