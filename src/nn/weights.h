#pragma once

#include <torch/types.h>

#include <map>
#include <string>

#include "core/files.h"

namespace blindspot::nn {

using torch::Tensor;

/// Named tensors, as a safetensors file holds them.
struct Weights {
  std::map<std::string, Tensor> tensors;
  std::map<std::string, std::string> metadata;
  std::string origin;  ///< Where they were read from, for messages.

  /// Throws an Error that names the tensor if it is missing.
  const Tensor& at(const std::string& name) const;
  /// The same, and if it has another shape.
  const Tensor& at(const std::string& name, torch::IntArrayRef shape) const;

  /// Adds the tensors of `other`, with `prefix` before their names.
  void insert(const std::string& prefix, const Weights& other);
  /// The tensors whose names start with `prefix`, without it.
  Weights under(const std::string& prefix) const;
  /// A copy with memory of its own, cut off from autograd.
  Weights clone() const;
};

/// Reads a safetensors file, or every shard that a `.safetensors.index.json` names, onto the CPU.
Weights read_weights(const fs::path& file);

void write_weights(const fs::path& file, const Weights& weights);

}  // namespace blindspot::nn
