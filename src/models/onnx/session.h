#pragma once

#include <torch/types.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/files.h"

namespace Ort {
struct Session;
}

namespace blindspot::onnx {

using torch::Tensor;

/// An input or an output, as the file declares it.
struct Port {
  std::string name;
  std::vector<std::int64_t> shape;  ///< -1 where any length will do.
  torch::ScalarType type;
};

/// An ONNX file, ready to run. It uses the GPU only if this build of ONNX Runtime can.
class Session {
 public:
  Session(const fs::path& file, torch::Device device);
  ~Session();

  /// A tensor for each output from a tensor for each input, all on the CPU. Inputs are cast as need be.
  std::vector<Tensor> run(std::vector<Tensor> tensors) const;

  fs::path file;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::map<std::string, std::string> metadata;

 private:
  std::unique_ptr<Ort::Session> session_;
};

/// "images [1, 3, ?, ?], sizes [1, 2]"
std::string to_string(const std::vector<Port>& ports);

}  // namespace blindspot::onnx
