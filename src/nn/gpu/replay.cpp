#include "nn/gpu/replay.h"

#ifdef BLINDSPOT_CUDA
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDAGuard.h>
#endif

namespace blindspot::nn {

#ifdef BLINDSPOT_CUDA
namespace {

class Graphs {
 public:
  Graphs(Work work, torch::Device device)
      : work_(std::move(work)), stream_(c10::cuda::getStreamFromPool(false, device.index())) {}

  Tensor call(const std::vector<Tensor>& inputs) {
    std::vector<std::vector<std::int64_t>> shapes;
    shapes.reserve(inputs.size());
    for (const Tensor& input : inputs) shapes.push_back(input.sizes().vec());
    const auto [entry, is_new] = recordings_.try_emplace(shapes);
    try {
      return run(entry->second, inputs, is_new);
    } catch (...) {
      // Out of memory, a caller may try again.
      recordings_.erase(entry);
      throw;
    }
  }

 private:
  struct Recording {
    std::vector<Tensor> inputs;
    Tensor result;
    at::cuda::CUDAGraph graph;
  };

  Tensor run(Recording& recording, const std::vector<Tensor>& inputs, bool is_new) const {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (is_new) recording.inputs.push_back(torch::empty_like(inputs[i], stream_.device()));
      recording.inputs[i].copy_(inputs[i], /*non_blocking=*/true);
    }
    // A first run lets the libraries choose their kernels and take their memory, which cannot be recorded.
    if (is_new) return aside([&] { return work_(recording.inputs); });
    if (!recording.result.defined()) recording.result = aside([&] { return record(recording); });
    recording.graph.replay();
    return recording.result.clone();
  }

  Tensor record(Recording& recording) const {
    c10::cuda::CUDACachingAllocator::emptyCache();
    recording.graph.capture_begin(pool_);
    try {
      Tensor result = work_(recording.inputs);
      recording.graph.capture_end();
      return result;
    } catch (const c10::OutOfMemoryError&) {
      recording.graph.capture_end();
      throw;
    }
  }

  /// The default stream cannot be recorded.
  Tensor aside(const std::function<Tensor()>& task) const {
    c10::cuda::getCurrentCUDAStream(stream_.device_index()).synchronize();
    const c10::cuda::CUDAStreamGuard guard(stream_);
    Tensor result = task();
    stream_.synchronize();
    return result;
  }

  Work work_;
  c10::cuda::CUDAStream stream_;
  /// One pool serves all graphs, since a result is copied before another graph runs.
  c10::MempoolId_t pool_ = at::cuda::graph_pool_handle();
  std::map<std::vector<std::vector<std::int64_t>>, Recording> recordings_;
};

}  // namespace
#endif

Work uploading(Work work, torch::Device device) {
  return [work = std::move(work), device](std::vector<Tensor> inputs) {
    for (Tensor& input : inputs) input = input.to(device, /*non_blocking=*/true);
    return work(inputs);
  };
}

Work replayed(Work work, [[maybe_unused]] torch::Device device) {
#ifdef BLINDSPOT_CUDA
  if (device.is_cuda())
    return std::bind_front(&Graphs::call, std::make_shared<Graphs>(std::move(work), device));
#endif
  return work;
}

}  // namespace blindspot::nn
