#include "roles/models.h"

#include <ATen/Parallel.h>
#include <malloc.h>

#include "core/error.h"
#include "models/detector/native_detector.h"
#include "models/detector/native_trainer.h"
#include "models/language/rephraser.h"

namespace blindspot {
namespace {

torch::Device choose_device(const std::string& name) {
  const int gpus = at::getNumGPUs();
  if (name == "cpu" || (name == "auto" && gpus == 0)) return torch::kCPU;
  const torch::Device device(name == "auto" ? "cuda" : name);
  if (std::max<int>(device.index(), 0) >= gpus)
    throw Error("--device {}: this build finds {} GPUs", name, gpus);
  return device;
}

class NativeModels : public Models {
 public:
  explicit NativeModels(const Compute& compute) : device_(choose_device(compute.device)) {
    if (compute.threads > 0) at::set_num_threads(compute.threads);
    // Every step frees and asks again for the same large blocks. Handed back to the system, each of their
    // pages would fault anew.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
  }

  std::unique_ptr<Detector> detector(const fs::path& file) override {
    return native_detector(read_detector(file), device_);
  }
  std::unique_ptr<Trainer> trainer() override { return native_trainer(device_); }
  std::unique_ptr<Rephraser> rephraser(const RephraserOptions& options, Progress& progress) override {
    return std::make_unique<NativeRephraser>(options, device_, progress);
  }

 private:
  torch::Device device_;
};

}  // namespace
}  // namespace blindspot

blindspot::Models* blindspot_open_models(const blindspot::Compute& compute) {
  return new blindspot::NativeModels(compute);
}
