#include "models/onnx/translate.h"

#include <numeric>

#include "core/error.h"

namespace blindspot::onnx {
namespace {

using torch::Tensor;

std::vector<Tensor> tensors_in(std::span<const c10::IValue> arguments) {
  std::vector<Tensor> tensors;
  for (const c10::IValue& argument : arguments) {
    if (argument.isTensor() && argument.toTensor().defined()) tensors.push_back(argument.toTensor());
    if (argument.isTensorList()) std::ranges::copy(argument.toTensorVector(), std::back_inserter(tensors));
  }
  return tensors;
}

/// A call's arguments, by their places in the operator's schema.
class Step {
 public:
  Step(const nn::Call& call, Graph& graph, Values& values) : graph(graph), call_(call), values_(values) {}

  /// The values of the tensors among the first `count` arguments.
  std::vector<Value> values(std::size_t count) const {
    std::vector<Value> found;
    for (const Tensor& tensor : tensors_in(std::span(call_.inputs).first(count))) {
      const auto known = values_.find(tensor.unsafeGetTensorImpl());
      found.push_back(known != values_.end() ? known->second : graph.constant(tensor));
    }
    return found;
  }
  Value self() const { return values(1)[0]; }
  const c10::IValue& operator[](std::size_t place) const { return call_.inputs.at(place); }
  torch::IntArrayRef sizes() const { return (*this)[0].toTensor().sizes(); }
  std::vector<Tensor> results() const { return tensors_in(call_.outputs); }
  std::int64_t axis(std::size_t place) const {
    return c10::maybe_wrap_dim((*this)[place].toInt(), sizes().size());
  }
  /// Down and across, where one number may stand for both.
  Integers pair(std::size_t place) const {
    const Integers given = (*this)[place].toIntVector();
    return {given.front(), given.back()};
  }
  Integers pads(std::size_t place) const {
    const Integers half = pair(place);
    return {half[0], half[1], half[0], half[1]};
  }

  Graph& graph;

 private:
  const nn::Call& call_;
  const Values& values_;
};

using Results = std::vector<Value>;
using Rule = std::function<Results(const Step&)>;

Rule direct(const char* type, std::size_t operands) {
  return [=](const Step& s) { return s.graph.nodes(1, type, s.values(operands)); };
}

Results same(const Step& s) {
  return s.values(1);
}

Value swapped(Graph& graph, const Value& value, std::size_t rank, std::size_t one, std::size_t other) {
  Integers order(rank);
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[one], order[other]);
  return graph.node("Transpose", {value}, {{"perm", order}});
}

/// With `lengths` in the place of the axes from `first` to `last`.
Results regrouped(const Step& s, std::int64_t first, std::int64_t last, const Integers& lengths) {
  Graph& g = s.graph;
  Integers shape(first, 0);  // 0 keeps a length.
  shape.append_range(lengths);
  const Value after = g.node("Shape", {s.self()}, {{"start", last + 1}});
  return {g.node("Reshape", {s.self(), g.node("Concat", {g.integers(shape), after}, {{"axis", 0}})})};
}

Results split(const Step& s) {
  Integers lengths;
  for (const Tensor& part : s.results()) lengths.push_back(part.size(s.axis(2)));
  return s.graph.nodes(lengths.size(), "Split", {s.self(), s.graph.integers(lengths)}, {{"axis", s.axis(2)}});
}

Results convolution(const Step& s) {
  return s.graph.nodes(
      1, "Conv", s.values(3),
      {{"strides", s.pair(3)}, {"pads", s.pads(4)}, {"dilations", s.pair(5)}, {"group", s[6].toInt()}});
}

Results linear(const Step& s) {
  Graph& g = s.graph;
  const Value product = g.node("MatMul", {s.self(), g.constant(s[1].toTensor().t())});
  return {g.node("Add", {product, g.constant(s[2].toTensor())})};
}

Results upsample(const Step& s) {
  const Tensor scales = torch::tensor(s.results()[0].sizes()) / torch::tensor(s.sizes());
  return s.graph.nodes(
      1, "Resize", {s.self(), "", s.graph.constant(scales)},
      {{"mode", "nearest"}, {"coordinate_transformation_mode", "asymmetric"}, {"nearest_mode", "floor"}});
}

Results attention(const Step& s) {
  Graph& g = s.graph;
  const std::vector<Value> qkv = s.values(3);
  const Value queries = g.node("Mul", {qkv[0], g.scalar(1 / std::sqrt(s.sizes().back()))});
  const Value logits = g.node("MatMul", {queries, swapped(g, qkv[1], 4, 2, 3)});
  return {g.node("MatMul", {g.node("Softmax", {logits}), qkv[2]})};
}

const std::map<std::string, Rule, std::less<>> kRules{
    {"add", direct("Add", 2)},
    {"sub", direct("Sub", 2)},
    {"mul", direct("Mul", 2)},
    {"div", direct("Div", 2)},
    {"matmul", direct("MatMul", 2)},
    {"relu", direct("Relu", 1)},
    {"sigmoid", direct("Sigmoid", 1)},
    {"contiguous", same},
    {"to", same},
    {"chunk", split},
    {"split_with_sizes", split},
    {"conv2d", convolution},
    {"linear", linear},
    {"upsample_nearest2d", upsample},
    {"scaled_dot_product_attention", attention},
    {"silu",
     [](const Step& s) { return s.graph.nodes(1, "Mul", {s.self(), s.graph.node("Sigmoid", {s.self()})}); }},
    {"softmax", [](const Step& s) { return s.graph.nodes(1, "Softmax", {s.self()}, {{"axis", s.axis(1)}}); }},
    {"batch_norm",
     [](const Step& s) {
       return s.graph.nodes(1, "BatchNormalization", s.values(5),
                            {{"epsilon", static_cast<float>(s[7].toDouble())}});
     }},
    {"max_pool2d",
     [](const Step& s) {
       return s.graph.nodes(1, "MaxPool", {s.self()},
                            {{"kernel_shape", s.pair(1)}, {"strides", s.pair(2)}, {"pads", s.pads(3)}});
     }},
    {"cat", [](const Step& s) { return s.graph.nodes(1, "Concat", s.values(1), {{"axis", s[1].toInt()}}); }},
    {"narrow",
     [](const Step& s) { return Results{s.graph.narrow(s.self(), s.axis(1), s[2].toInt(), s[3].toInt())}; }},
    {"permute",
     [](const Step& s) { return s.graph.nodes(1, "Transpose", {s.self()}, {{"perm", s[1].toIntVector()}}); }},
    {"transpose",
     [](const Step& s) {
       return Results{swapped(s.graph, s.self(), s.sizes().size(), s.axis(1), s.axis(2))};
     }},
    {"mT",
     [](const Step& s) {
       const std::size_t rank = s.sizes().size();
       return Results{swapped(s.graph, s.self(), rank, rank - 2, rank - 1)};
     }},
    {"flatten", [](const Step& s) { return regrouped(s, s.axis(1), s.axis(2), {-1}); }},
    {"unflatten", [](const Step& s) { return regrouped(s, s.axis(1), s.axis(1), s[2].toIntVector()); }},
    {"reshape_as",
     [](const Step& s) {
       return s.graph.nodes(1, "Reshape", {s.self(), s.graph.node("Shape", {s.values(2)[1]})});
     }},
};

}  // namespace

void translate(std::span<const nn::Call> calls, Graph& graph, Values& values) {
  const auto is_known = [&](const Tensor& tensor) { return values.contains(tensor.unsafeGetTensorImpl()); };
  for (const nn::Call& call : calls) {
    if (std::ranges::none_of(tensors_in(call.inputs), is_known)) continue;
    // An operator that works in place gives its input a new value.
    std::string_view name = std::string_view(call.name).substr(call.name.rfind(':') + 1);
    if (name.ends_with('_')) name.remove_suffix(1);
    const auto rule = kRules.find(name);
    if (rule == kRules.end()) throw Error("the operator {} has no translation to ONNX", call.name);

    const Step step(call, graph, values);
    const Results results = rule->second(step);
    for (std::size_t i = 0; const Tensor& tensor : step.results())
      values[tensor.unsafeGetTensorImpl()] = results[i++];
  }
}

}  // namespace blindspot::onnx
