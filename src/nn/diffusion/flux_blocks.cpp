#include "nn/diffusion/flux_blocks.h"

#include "nn/diffusion/adapters.h"
#include "nn/layers/attention.h"

namespace blindspot::nn {
namespace {

/// From [batch, tokens, width] to [batch, tokens, heads, head_width], each head normalised.
Layer head_norm(const Scope& scope, const FluxShape& shape) {
  const Tensor weight = scope.parameter("weight", {shape.head_width}, filled(1));
  return [=](const Tensor& x) {
    return torch::rms_norm(x.unflatten(2, {shape.heads, -1}), weight.sizes(), weight, shape.epsilon);
  };
}

/// Queries and keys come split into heads, and values whole.
Tensor rotary_attention(const Tensor& queries, const Tensor& keys, const Tensor& values,
                        const Tensor& turns) {
  const auto rotate = [&](const Tensor& heads) {
    const Tensor points = torch::view_as_complex(heads.to(torch::kFloat32).unflatten(3, {-1, 2}));
    return torch::view_as_real(points * turns).flatten(2).to(heads.dtype());
  };
  return attend(rotate(queries), rotate(keys), values, queries.size(2));
}

Tensor swiglu(const Tensor& x) {
  const std::vector<Tensor> halves = x.chunk(2, 2);
  return torch::silu(halves[0]) * halves[1];
}

Tensor tanh_gelu(const Tensor& x) {
  return torch::gelu(x, "tanh");
}

/// What makes a block's `count` shifts, scales and gates, unless they come ready.
Layer modulation(const Scope& scope, const FluxShape& shape, int count) {
  return shape.second ? chain({}) : linear(scope / "linear", shape.width(), count * shape.width());
}

/// The weights of the text, or of the image, in a double block.
struct Stream {
  Layer modulate, query, key, value, output, feed_forward;

  Stream(const Scope& scope, const FluxShape& shape, bool text) {
    const std::int64_t width = shape.width(), inner = shape.inner_width;
    const auto projection = [&](const std::string& letter) {
      return adapted(scope / "attn" / (text ? "add_" + letter + "_proj" : "to_" + letter), width, width,
                     !shape.second);
    };
    const std::string norm = text ? "attn.norm_added_" : "attn.norm_";
    modulate = modulation(scope / (text ? "norm1_context" : "norm1"), shape, 6);
    query = chain({projection("q"), head_norm(scope / (norm + 'q'), shape)});
    key = chain({projection("k"), head_norm(scope / (norm + 'k'), shape)});
    value = projection("v");
    output = adapted(scope / (text ? "attn.to_add_out" : "attn.to_out.0"), width, width, !shape.second);
    const Scope own = scope / (text ? "ff_context" : "ff");
    feed_forward = shape.second ? chain({adapted(own / "linear_in", width, 2 * inner, false), swiglu,
                                         adapted(own / "linear_out", inner, width, false)})
                                : chain({adapted(own / "net.0.proj", width, inner), tanh_gelu,
                                         adapted(own / "net.2", inner, width)});
  }
};

/// Makes a single block's queries, keys, values and activated feed-forward layer, all from one input.
std::function<std::vector<Tensor>(const Tensor&)> parallel_projections(const Scope& scope,
                                                                       const FluxShape& shape) {
  const std::int64_t width = shape.width(), inner = shape.inner_width;
  if (shape.second) {
    const Layer all = adapted(scope / "attn.to_qkv_mlp_proj", width, 3 * width + 2 * inner, false);
    return [=](const Tensor& x) {
      std::vector<Tensor> parts = all(x).split_with_sizes({width, width, width, 2 * inner}, 2);
      return std::vector{parts[0], parts[1], parts[2], swiglu(parts[3])};
    };
  }
  const auto projection = [&](const char* name) { return adapted(scope / "attn" / name, width, width); };
  return [query = projection("to_q"), key = projection("to_k"), value = projection("to_v"),
          up = adapted(scope / "proj_mlp", width, inner)](const Tensor& x) {
    return std::vector{query(x), key(x), value(x), tanh_gelu(up(x))};
  };
}

}  // namespace

Tensor modulated(const Tensor& tokens, const Tensor& shift, const Tensor& scale, double epsilon) {
  return torch::addcmul(shift, torch::layer_norm(tokens, {tokens.size(2)}, {}, {}, epsilon), scale + 1);
}

Block double_block(const Scope& scope, const FluxShape& shape) {
  const std::array streams = {Stream(scope, shape, true), Stream(scope, shape, false)};
  return [=](const std::vector<Tensor>& inputs) {
    std::array<std::vector<Tensor>, 2> terms;  // A shift, a scale and a gate for each of the two branches.
    std::vector<Tensor> queries, keys, values, outputs;
    for (const int side : {0, 1}) {
      terms[side] = streams[side].modulate(inputs[2 + side]).chunk(6, 2);
      const Tensor x = modulated(inputs[side], terms[side][0], terms[side][1], shape.epsilon);
      queries.push_back(streams[side].query(x));
      keys.push_back(streams[side].key(x));
      values.push_back(streams[side].value(x));
    }
    const std::vector<Tensor> attended =
        rotary_attention(torch::cat(queries, 1), torch::cat(keys, 1), torch::cat(values, 1), inputs[4])
            .tensor_split(std::vector{inputs[0].size(1)}, 1);
    for (const int side : {0, 1}) {
      const Tensor x = torch::addcmul(inputs[side], terms[side][2], streams[side].output(attended[side]));
      const Tensor normal = modulated(x, terms[side][3], terms[side][4], shape.epsilon);
      outputs.push_back(torch::addcmul(x, terms[side][5], streams[side].feed_forward(normal)));
    }
    return outputs;
  };
}

Block single_block(const Scope& scope, const FluxShape& shape) {
  const Layer modulate = modulation(scope / "norm", shape, 3);
  const auto project = parallel_projections(scope, shape);
  const Layer query = head_norm(scope / "attn.norm_q", shape), key = head_norm(scope / "attn.norm_k", shape);
  const Layer output = adapted(scope / (shape.second ? "attn.to_out" : "proj_out"),
                               shape.width() + shape.inner_width, shape.width(), !shape.second);
  return [=](const std::vector<Tensor>& inputs) {
    const std::vector<Tensor> terms = modulate(inputs[1]).chunk(3, 2);
    const std::vector<Tensor> parts = project(modulated(inputs[0], terms[0], terms[1], shape.epsilon));
    const Tensor attended = rotary_attention(query(parts[0]), key(parts[1]), parts[2], inputs[2]);
    return std::vector{torch::addcmul(inputs[0], terms[2], output(torch::cat({attended, parts[3]}, 2)))};
  };
}

}  // namespace blindspot::nn
