#include "models/onnx/graph.h"

namespace blindspot::onnx {
namespace {

// A protobuf message is its fields end to end. ONNX's own library cannot be linked beside libtorch, so the
// numbers of the fields are taken from onnx.proto.
struct ModelField {
  enum { kIrVersion = 1, kProducer = 2, kDescription = 6, kGraph = 7, kOpset = 8, kMetadata = 14 };
};
struct GraphField {
  enum { kNode = 1, kName = 2, kInitialiser = 5, kInput = 11, kOutput = 12 };
};
struct NodeField {
  enum { kInput = 1, kOutput = 2, kType = 4, kAttribute = 5 };
};
struct AttributeField {
  enum { kName = 1, kFloat = 2, kInteger = 3, kText = 4, kIntegers = 8, kType = 20 };
};
struct TensorField {
  enum { kDimension = 1, kType = 2, kName = 8, kBytes = 9 };
};

std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 128; value >>= 7) bytes += static_cast<char>(value | 128);
  return bytes + static_cast<char>(value);
}

std::string field(int number, std::int64_t value) {
  return varint(number << 3) + varint(value);
}

std::string field(int number, std::string_view bytes) {
  return varint(number << 3 | 2) + varint(bytes.size()) + std::string(bytes);
}

std::string float_field(int number, float value) {
  return varint(number << 3 | 5) + std::string(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string fields(int number, const auto& values) {
  std::string bytes;
  for (const auto& value : values) bytes += field(number, value);
  return bytes;
}

int type_code(torch::ScalarType type) {
  TORCH_CHECK(type == torch::kFloat32 || type == torch::kInt64, "cannot export a tensor of ", type);
  return type == torch::kFloat32 ? 1 : 7;
}

std::string attribute(const Attributes::mapped_type& value) {
  using F = AttributeField;
  if (const auto* real = std::get_if<float>(&value))
    return field(F::kType, 1) + float_field(F::kFloat, *real);
  if (const auto* whole = std::get_if<std::int64_t>(&value))
    return field(F::kType, 2) + field(F::kInteger, *whole);
  if (const auto* text = std::get_if<std::string>(&value)) return field(F::kType, 3) + field(F::kText, *text);
  return field(F::kType, 7) + fields(F::kIntegers, std::get<Integers>(value));
}

/// ValueInfoProto {name, type {tensor_type {elem_type, shape {dim {dim_value or dim_param}}}}}
std::string port(const std::string& name, torch::ScalarType type, const Dimensions& dimensions) {
  std::string shape;
  for (const auto& dimension : dimensions) {
    const int* length = std::get_if<int>(&dimension);
    shape += field(1, length != nullptr ? field(1, *length) : field(2, std::get<std::string>(dimension)));
  }
  return field(1, name) + field(2, field(1, field(1, type_code(type)) + field(2, shape)));
}

std::string node_field(const std::string& type, const std::vector<Value>& inputs,
                       const std::vector<Value>& outputs, const Attributes& attributes) {
  std::string node =
      fields(NodeField::kInput, inputs) + fields(NodeField::kOutput, outputs) + field(NodeField::kType, type);
  for (const auto& [name, value] : attributes)
    node += field(NodeField::kAttribute, field(AttributeField::kName, name) + attribute(value));
  return field(GraphField::kNode, node);
}

}  // namespace

Value Graph::input(const std::string& name, const Dimensions& dimensions) {
  bytes_ += field(GraphField::kInput, port(name, torch::kFloat32, dimensions));
  return name;
}

void Graph::output(const std::string& name, const Value& value, torch::ScalarType type,
                   const Dimensions& dimensions) {
  bytes_ += field(GraphField::kOutput, port(named(name, value), type, dimensions));
}

Value Graph::named(const std::string& name, const Value& value) {
  bytes_ += node_field("Identity", {value}, {name}, {});
  return name;
}

Value Graph::constant(const torch::Tensor& tensor) {
  using F = TensorField;
  const torch::Tensor dense = tensor.contiguous();
  Value name = new_value("constant");
  bytes_ += field(GraphField::kInitialiser,
                  fields(F::kDimension, dense.sizes()) + field(F::kType, type_code(dense.scalar_type())) +
                      field(F::kName, name) +
                      field(F::kBytes, {static_cast<const char*>(dense.data_ptr()), dense.nbytes()}));
  return name;
}

Value Graph::node(const std::string& type, const std::vector<Value>& inputs, const Attributes& attributes) {
  return nodes(1, type, inputs, attributes)[0];
}

std::vector<Value> Graph::nodes(std::size_t count, const std::string& type, const std::vector<Value>& inputs,
                                const Attributes& attributes) {
  std::vector<Value> outputs(count);
  for (Value& output : outputs) output = new_value(type);
  bytes_ += node_field(type, inputs, outputs, attributes);
  return outputs;
}

Value Graph::narrow(const Value& value, std::int64_t axis, std::int64_t start, std::int64_t length) {
  return node("Slice", {value, integers({start}), integers({start + length}), integers({axis})});
}

std::string Graph::model(const std::string& description,
                         const std::map<std::string, std::string>& metadata) const {
  using F = ModelField;
  constexpr int kIrVersion = 8, kOpset = 17;
  std::string bytes = field(F::kIrVersion, kIrVersion) + field(F::kProducer, "blindspot") +
                      field(F::kDescription, description) +
                      field(F::kGraph, field(GraphField::kName, "detector") + bytes_) +
                      field(F::kOpset, field(1, "") + field(2, kOpset));
  for (const auto& [key, value] : metadata) bytes += field(F::kMetadata, field(1, key) + field(2, value));
  return bytes;
}

}  // namespace blindspot::onnx
