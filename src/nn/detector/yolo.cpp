#include "nn/detector/yolo.h"

#include "core/error.h"
#include "nn/detector/outputs.h"

namespace blindspot::nn {
namespace {

using Channels = std::int64_t;

struct Scale {
  bool eleven;
  double depth;
  double width;
  Channels max_channels;
  bool always_nested = false;  ///< Whether every stage of a YOLO11 nests its blocks.
};

const std::map<std::string, Scale> kShapes{
    {"yolov8n", {false, 0.33, 0.25, 1024}}, {"yolov8s", {false, 0.33, 0.5, 1024}},
    {"yolov8m", {false, 0.67, 0.75, 768}},  {"yolov8l", {false, 1, 1, 512}},
    {"yolo11n", {true, 0.5, 0.25, 1024}},   {"yolo11s", {true, 0.5, 0.5, 1024}},
    {"yolo11m", {true, 0.5, 1, 512, true}}, {"yolo11l", {true, 1, 1, 512, true}}};

Layer unit(const Scope& scope, const ConvShape& shape, Activation activation = Activation::silu) {
  return conv_norm(scope, shape, {activation, 1e-3, 0.03});
}

Layer residual(const Layer& branch) {
  return [=](const Tensor& x) { return x + branch(x); };
}

Layer bottleneck(const Scope& scope, Channels channels, Channels inner, bool shortcut) {
  const Layer branch =
      chain({unit(scope / "cv1", {channels, inner, 3}), unit(scope / "cv2", {inner, channels, 3})});
  return shortcut ? residual(branch) : branch;
}

/// Two bottlenecks on one half of the channels, and none on the other.
Layer nested_block(const Scope& scope, Channels channels) {
  const Channels half = channels / 2;
  const Layer deep =
      chain({unit(scope / "cv1", {channels, half}), bottleneck(scope / "m" / 0, half, half, true),
             bottleneck(scope / "m" / 1, half, half, true)});
  const Layer shallow = unit(scope / "cv2", {channels, half});
  const Layer merge = unit(scope / "cv3", {channels, channels});
  return [=](const Tensor& x) { return merge(torch::cat({deep(x), shallow(x)}, 1)); };
}

/// Splits its channels in two, runs `blocks` in a row on the second half, and merges what each gave.
Layer split_stage(const Scope& scope, Channels in, Channels out, Channels half,
                  const std::vector<Layer>& blocks) {
  const Layer split = unit(scope / "cv1", {in, 2 * half});
  const Layer merge = unit(scope / "cv2", {(2 + std::ssize(blocks)) * half, out});
  return [=](const Tensor& x) {
    std::vector<Tensor> parts{split(x)};
    Tensor last = parts[0].narrow(1, half, half).contiguous(torch::MemoryFormat::ChannelsLast);
    for (const Layer& block : blocks) parts.push_back(last = block(last));
    return merge(torch::cat(parts, 1));
  };
}

Layer pooling_pyramid(const Scope& scope, Channels channels) {
  const Layer reduce = unit(scope / "cv1", {channels, channels / 2});
  const Layer merge = unit(scope / "cv2", {2 * channels, channels});
  return [=](const Tensor& x) {
    std::vector<Tensor> parts{reduce(x)};
    for (int i = 0; i < 3; ++i) parts.push_back(torch::max_pool2d(parts.back(), 5, 1, 2));
    return merge(torch::cat(parts, 1));
  };
}

/// Attention between all positions, with a depthwise convolution of the values for a sense of place.
Layer attention(const Scope& scope, Channels channels) {
  constexpr Channels kKey = 32, kValue = 64;
  const Layer project_in = unit(scope / "qkv", {channels, 2 * channels}, Activation::none);
  const Layer place = unit(scope / "pe", {channels, channels, 3, 1, channels}, Activation::none);
  const Layer project_out = unit(scope / "proj", {channels, channels}, Activation::none);
  return [=](const Tensor& x) {
    // Each is [batch, heads, positions, width].
    const auto parts = project_in(x)
                           .flatten(2)
                           .mT()
                           .unflatten(2, {-1, 2 * kKey + kValue})
                           .transpose(1, 2)
                           .split_with_sizes({kKey, kKey, kValue}, 3);
    const auto as_maps = [&](const Tensor& heads) {
      return heads.transpose(1, 2).reshape_as(x.permute({0, 2, 3, 1})).permute({0, 3, 1, 2});
    };
    return project_out(as_maps(torch::scaled_dot_product_attention(parts[0], parts[1], parts[2])) +
                       place(as_maps(parts[2])));
  };
}

Layer attention_stage(const Scope& scope, Channels channels, int repeats) {
  const Channels half = channels / 2;
  std::vector<Layer> blocks;
  for (int i = 0; i < repeats; ++i) {
    const Scope block = scope / "m" / i;
    blocks.push_back(residual(attention(block / "attn", half)));
    blocks.push_back(residual(chain({unit(block / "ffn" / 0, {half, channels}),
                                     unit(block / "ffn" / 1, {channels, half}, Activation::none)})));
  }
  const Layer split = unit(scope / "cv1", {channels, channels});
  const Layer merge = unit(scope / "cv2", {channels, channels});
  return [=, deep = chain(blocks)](const Tensor& x) {
    const auto halves = split(x).chunk(2, 1);
    return merge(torch::cat({halves[0], deep(halves[1])}, 1));
  };
}

/// Makes the layers of a table one after another, scaling the table's channels and repeats.
class Table {
 public:
  Table(Scope scope, const Scale& scale) : scope_(std::move(scope)), scale_(scale) {}

  Channels channels() const { return channels_; }

  Layer halve(Channels out) {
    const Channels in = std::exchange(channels_, scaled(out));
    return unit(scope_ / index_++, {in, channels_, 3, 2});
  }

  struct Stage {
    Channels out;
    int repeats_v8;
    bool nested = false;
    double share = 0.5;  ///< Of `out`, in each half.
    bool in_neck = false;
  };

  Layer stage(const Stage& stage) {
    const Scope scope = scope_ / index_++;
    const Channels in = std::exchange(channels_, scaled(stage.out));
    const Channels half = channels_ * stage.share;
    std::vector<Layer> blocks;
    for (int i = 0; i < repeats(scale_.eleven ? 2 : stage.repeats_v8); ++i) {
      const Scope block = scope / "m" / i;
      if (!scale_.eleven) {
        blocks.push_back(bottleneck(block, half, half, !stage.in_neck));
      } else {
        const bool nested = stage.nested || scale_.always_nested;
        blocks.push_back(nested ? nested_block(block, half) : bottleneck(block, half, half / 2, true));
      }
    }
    return split_stage(scope, in, channels_, half, blocks);
  }

  Layer top() {
    Layer pooling = pooling_pyramid(scope_ / index_++, channels_);
    return scale_.eleven ? chain({pooling, attention_stage(scope_ / index_++, channels_, repeats(2))})
                         : pooling;
  }

  /// A stage of the neck, after `skipped` rows without weights that join `other` channels to the last ones.
  Layer join(int skipped, Channels other, Channels out) {
    index_ += skipped;
    channels_ += other;
    return stage({.out = out, .repeats_v8 = 3, .nested = out == 1024, .in_neck = true});
  }

 private:
  Channels scaled(Channels channels) const {
    return std::ceil(std::min(channels, scale_.max_channels) * scale_.width / 8) * 8;
  }
  int repeats(int count) const { return std::max<int>(1, std::lround(count * scale_.depth)); }

  Scope scope_;
  Scale scale_;
  int index_ = 0;
  Channels channels_ = 3;
};

Tensor doubled_beside(const Tensor& coarse, const Tensor& fine) {
  return torch::cat({torch::upsample_nearest2d(coarse, fine.sizes().slice(2)), fine}, 1);
}

}  // namespace

bool is_yolo_shape(const std::string& name) {
  return kShapes.contains(name);
}

Body yolo_body(const Scope& scope, const std::string& name) {
  if (!is_yolo_shape(name)) throw Error("there is no detector architecture called {}", name);
  const Scale& scale = kShapes.at(name);
  Table table(scope, scale);
  const Channels widen = scale.eleven ? 2 : 1;
  const double share = 0.5 / widen;

  const Layer to8 = chain({table.halve(64), table.halve(128), table.stage({128 * widen, 3, false, share}),
                           table.halve(256), table.stage({256 * widen, 6, false, share})});
  const Channels at8 = table.channels();
  const Layer to16 = chain({table.halve(512), table.stage({512, 6, true})});
  const Channels at16 = table.channels();
  const Layer to32 = chain({table.halve(1024), table.stage({1024, 3, true}), table.top()});
  const Channels at32 = table.channels();

  const Layer down16 = table.join(2, at16, 512);
  const Layer down8 = table.join(2, at8, 256);
  const Channels out8 = table.channels();
  const Layer halve8 = table.halve(256);
  const Layer up16 = table.join(1, at16, 512);
  const Layer halve16 = table.halve(512);
  const Layer up32 = table.join(1, at32, 1024);

  const auto run = [=](const Tensor& images) {
    const Tensor x8 = to8(images), x16 = to16(x8), x32 = to32(x16);
    const Tensor middle = down16(doubled_beside(x32, x16));
    const Tensor p8 = down8(doubled_beside(middle, x8));
    const Tensor p16 = up16(torch::cat({halve8(p8), middle}, 1));
    return Pyramid{p8, p16, up32(torch::cat({halve16(p16), x32}, 1))};
  };
  return {run, {out8, at16, at32}};
}

Towers yolo_towers(const Scope& scope, const std::string& name, const Body& body, int level,
                   Channels classes) {
  const Channels in = body.channels[level];
  const Channels sides_width = std::max(body.channels[0] / 4, 4 * kBins);
  const Channels logits_width = std::max(body.channels[0], std::min<Channels>(classes, 100));
  const auto tower = [&](const Scope& at, Channels width, bool separable) {
    const auto step = [&](int i, Channels from) {
      if (!separable) return unit(at / i, {from, width, 3});
      return chain({unit(at / i / 0, {from, from, 3, 1, from}), unit(at / i / 1, {from, width})});
    };
    return chain({step(0, in), step(1, width)});
  };
  return {tower(scope / "sides", sides_width, false), sides_width,
          tower(scope / "logits", logits_width, kShapes.at(name).eleven), logits_width};
}

}  // namespace blindspot::nn
