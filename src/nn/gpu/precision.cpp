#include "nn/gpu/precision.h"

#include <ATen/autocast_mode.h>

#ifdef BLINDSPOT_CUDA
#include <c10/cuda/CUDAFunctions.h>
#endif

namespace blindspot::nn {

bool has_bfloat16(torch::Device device) {
  if (!device.is_cuda()) return false;
  int generation = 0;
#ifdef BLINDSPOT_CUDA
  C10_CUDA_CHECK(cudaDeviceGetAttribute(&generation, cudaDevAttrComputeCapabilityMajor,
                                        device.has_index() ? device.index() : c10::cuda::current_device()));
#endif
  return generation >= 8;
}

MixedPrecision::MixedPrecision(torch::Device device) {
  at::autocast::set_autocast_dtype(at::kCUDA, at::kBFloat16);
  // Cached copies of the weights would outlive the step that changes them.
  at::autocast::set_autocast_cache_enabled(false);
  at::autocast::set_autocast_enabled(at::kCUDA, has_bfloat16(device));
}

MixedPrecision::~MixedPrecision() {
  at::autocast::set_autocast_enabled(at::kCUDA, false);
}

}  // namespace blindspot::nn
