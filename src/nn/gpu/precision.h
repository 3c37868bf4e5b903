#pragma once

#include <torch/types.h>

namespace blindspot::nn {

/// Whether the device is a GPU that computes in bfloat16 natively: Ampere or later.
bool has_bfloat16(torch::Device device);

/// While one lives, this thread's convolutions and matrix products run in bfloat16, if the device has it.
class MixedPrecision {
 public:
  explicit MixedPrecision(torch::Device device);
  ~MixedPrecision();
  MixedPrecision(const MixedPrecision&) = delete;
  MixedPrecision& operator=(const MixedPrecision&) = delete;
};

}  // namespace blindspot::nn
