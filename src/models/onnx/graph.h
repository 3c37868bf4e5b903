#pragma once

#include <torch/types.h>

#include <map>
#include <string>
#include <variant>
#include <vector>

namespace blindspot::onnx {

/// The name of a tensor in a graph.
using Value = std::string;
using Integers = std::vector<std::int64_t>;
using Attributes = std::map<std::string, std::variant<std::int64_t, float, std::string, Integers>>;
/// Lengths, or names for those that are free.
using Dimensions = std::vector<std::variant<int, std::string>>;

/// Writes an ONNX model of opset 17, node by node. Its tensors hold 32-bit floats or 64-bit integers.
class Graph {
 public:
  Value input(const std::string& name, const Dimensions& dimensions);
  void output(const std::string& name, const Value& value, torch::ScalarType type,
              const Dimensions& dimensions);
  /// The same value under a name that people can look for.
  Value named(const std::string& name, const Value& value);

  Value constant(const torch::Tensor& tensor);
  Value integers(const Integers& values) { return constant(torch::tensor(values, torch::kInt64)); }
  Value scalar(double value) { return constant(torch::scalar_tensor(value)); }

  Value node(const std::string& type, const std::vector<Value>& inputs, const Attributes& attributes = {});
  /// A node with `count` results.
  std::vector<Value> nodes(std::size_t count, const std::string& type, const std::vector<Value>& inputs,
                           const Attributes& attributes = {});
  Value narrow(const Value& value, std::int64_t axis, std::int64_t start, std::int64_t length);

  /// The bytes of the file.
  std::string model(const std::string& description, const std::map<std::string, std::string>& metadata) const;

 private:
  Value new_value(const std::string& kind) { return kind + '_' + std::to_string(values_++); }

  std::string bytes_;  ///< Of a GraphProto, whose fields may come in any order.
  int values_ = 0;
};

}  // namespace blindspot::onnx
