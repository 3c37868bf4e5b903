#include "roles/about.h"

#include <ATen/Parallel.h>
#include <ATen/Version.h>
#include <torch/version.h>

#include "dataset/text.h"
#include "models/onnx/onnx.h"

void blindspot_about_models(blindspot::AboutModels& about) {
  using namespace blindspot;
  const std::size_t gpus = at::getNumGPUs();
  about.device = gpus > 0 ? fmt::format("cuda ({})", counted(gpus, "GPU"))
                          : fmt::format("cpu ({}, {})", at::get_cpu_capability(),
                                        counted(at::get_num_threads(), "thread"));
  about.libraries = fmt::format("libtorch {}, ONNX Runtime {}", TORCH_VERSION, onnx_runtime_version());
}
