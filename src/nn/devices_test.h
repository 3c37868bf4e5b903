#pragma once

#include <ATen/Context.h>
#include <torch/types.h>

#include <vector>

namespace blindspot::nn {

/// The CPU, and a GPU if there is one. That then computes in full single precision, as the tests' tolerances
/// assume.
inline std::vector<torch::Device> test_devices() {
  if (at::getNumGPUs() == 0) return {torch::kCPU};
  at::globalContext().setAllowTF32CuDNN(false);
  return {torch::kCPU, torch::kCUDA};
}

}  // namespace blindspot::nn
