#include "roles/models.h"

#include <ATen/Parallel.h>
#include <c10/core/impl/VirtualGuardImpl.h>

#include "core/error.h"
#include "core/heap.h"
#include "core/team.h"
#include "models/detector/native_detector.h"
#include "models/detector/native_trainer.h"
#include "models/diffusion/native_painter.h"
#include "models/diffusion/tuning.h"
#include "models/language/rephraser.h"
#include "models/onnx/onnx.h"
#include "models/vision/captioner.h"
#include "models/vision/detr_detector.h"
#include "models/vision/vision.h"
#include "remote/servers.h"
#include "roles/onnx_files.h"
#include "roles/painter.h"
#include "roles/perception.h"

namespace blindspot {
namespace {

torch::Device choose_device(const std::string& name) {
  const int gpus = at::getNumGPUs();
  if (name == "cpu" || (name == "auto" && gpus == 0)) return torch::kCPU;
  torch::Device device(name == "auto" ? "cuda" : name);
  if (std::max<int>(device.index(), 0) >= gpus)
    throw Error("--device {}: this build finds {} GPUs", name, gpus);
  if (!device.has_index()) device.set_index(team().place().local_rank % gpus);
  // Or else pinned memory, and any tensor made without a device, would take room on the first GPU.
  c10::impl::VirtualGuardImpl(device.type()).setDevice(device);
  return device;
}

class NativeModels : public Models {
 public:
  explicit NativeModels(const Compute& compute) : device_(choose_device(compute.device)) {
    if (compute.threads > 0) at::set_num_threads(compute.threads);
    keep_freed_memory();
  }

  std::unique_ptr<Detector> detector(const fs::path& file) override {
    if (is_onnx(detector_file(file))) return onnx_detector(detector_file(file), device_);
    return native_detector(read_detector(file), device_);
  }
  std::unique_ptr<Trainer> trainer() override { return native_trainer(device_); }
  std::unique_ptr<Rephraser> rephraser(const RephraserOptions& options, Progress& progress) override {
    if (is_server(options.model)) return server_rephraser(options, progress);
    return std::make_unique<NativeRephraser>(options, device_, progress);
  }

  std::unique_ptr<Detector> labeller(const std::string& name, Progress& progress) override {
    const fs::path file = detector_file(name);
    if (fs::exists(file) ||
        (!fs::exists(name) && (name.ends_with(".safetensors") || name.ends_with(".onnx"))))
      return detector(file);
    return std::make_unique<DetrDetector>(name, device_, progress);
  }

  void export_onnx(const fs::path& detector, const fs::path& out) override {
    write_onnx(out, read_detector(detector));
  }

  std::unique_ptr<Segmenter> segmenter(const fs::path& onnx) override {
    return onnx_segmenter(onnx, device_);
  }

  std::unique_ptr<Painter> painter(const PainterOptions& options, Progress& progress) override {
    if (is_server(options.model)) return server_painter(options, progress);
    return std::make_unique<NativePainter>(options, device_, progress);
  }

  void tune_painter(const PainterTuning& job, Progress& progress) override {
    tune_diffusion(job, device_, progress);
  }

  std::unique_ptr<Captioner> captioner(const std::string& name, Progress& progress) override {
    if (is_server(name)) return server_captioner(name, progress);
    return std::make_unique<NativeCaptioner>(name, device_, progress);
  }

  std::unique_ptr<ImageEmbedder> image_embedder(const std::string& name, Progress& progress) override {
    return load_image_embedder(name, device_, progress);
  }

  std::unique_ptr<TextEmbedder> text_embedder(const std::string& name, Progress& progress) override {
    return load_text_embedder(name, device_, progress);
  }

  std::unique_ptr<QualityRater> quality_rater(const std::string& name, Progress& progress) override {
    return load_quality_rater(name, device_, progress);
  }

 private:
  torch::Device device_;
};

}  // namespace
}  // namespace blindspot

blindspot::Models* blindspot_open_models(const blindspot::Compute& compute, blindspot::Team& team) {
  blindspot::adopt_team(team);
  return new blindspot::NativeModels(compute);
}
