#include "models/onnx/session.h"

#include <ATen/Parallel.h>
#include <core/session/onnxruntime_cxx_api.h>
#include <fmt/ranges.h>

#include "core/error.h"
#include "models/onnx/onnx.h"

namespace blindspot::onnx {
namespace {

using Type = std::pair<ONNXTensorElementDataType, torch::ScalarType>;
constexpr std::array<Type, 7> kTypes{{{ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, torch::kFloat32},
                                      {ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16, torch::kFloat16},
                                      {ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE, torch::kFloat64},
                                      {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64, torch::kInt64},
                                      {ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32, torch::kInt32},
                                      {ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8, torch::kUInt8},
                                      {ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL, torch::kBool}}};

/// Silent, since each of its errors also comes as an exception.
const Ort::Env& environment() {
  static const Ort::Env shared(ORT_LOGGING_LEVEL_FATAL, "blindspot");
  return shared;
}

Ort::SessionOptions options_for(torch::Device device) {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(at::get_num_threads());
  // Between runs, the cores are needed for decoding images.
  options.AddConfigEntry("session.force_spinning_stop", "1");
  if (device.is_cuda() && std::ranges::contains(Ort::GetAvailableProviders(), "CUDAExecutionProvider")) {
    OrtCUDAProviderOptions cuda;
    cuda.device_id = std::max<int>(device.index(), 0);
    options.AppendExecutionProvider_CUDA(cuda);
  }
  return options;
}

Port port_of(const fs::path& file, const std::string& name, const Ort::TypeInfo& type) {
  if (type.GetONNXType() == ONNX_TYPE_TENSOR) {
    const auto tensor = type.GetTensorTypeAndShapeInfo();
    const auto known = std::ranges::find(kTypes, tensor.GetElementType(), &Type::first);
    if (known != kTypes.end()) return {name, tensor.GetShape(), known->second};
  }
  throw Error("{}: {} is not a tensor of numbers", file.string(), name);
}

std::vector<const char*> names_of(const std::vector<Port>& ports) {
  std::vector<const char*> names(ports.size());
  std::ranges::transform(ports, names.begin(), [](const Port& port) { return port.name.c_str(); });
  return names;
}

}  // namespace

Session::Session(const fs::path& path, torch::Device device) : file(path) {
  if (!fs::is_regular_file(file)) throw Error("cannot read {}: there is no such file", file.string());
  try {
    session_ = std::make_unique<Ort::Session>(environment(), file.c_str(), options_for(device));
  } catch (const Ort::Exception& error) {
    throw Error("ONNX Runtime cannot load {}: {}", file.string(), error.what());
  }
  for (const std::string& name : session_->GetInputNames())
    inputs.push_back(port_of(file, name, session_->GetInputTypeInfo(inputs.size())));
  for (const std::string& name : session_->GetOutputNames())
    outputs.push_back(port_of(file, name, session_->GetOutputTypeInfo(outputs.size())));

  const Ort::AllocatorWithDefaultOptions allocator;
  const Ort::ModelMetadata about = session_->GetModelMetadata();
  for (const auto& key : about.GetCustomMetadataMapKeysAllocated(allocator))
    metadata[key.get()] = about.LookupCustomMetadataMapAllocated(key.get(), allocator).get();
}

Session::~Session() = default;

std::vector<Tensor> Session::run(std::vector<Tensor> tensors) const {
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  std::vector<Ort::Value> values;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& tensor = tensors[i] = tensors[i].to(inputs[i].type).contiguous();
    values.push_back(Ort::Value::CreateTensor(
        memory, tensor.data_ptr(), tensor.nbytes(), tensor.sizes().data(), tensor.dim(),
        std::ranges::find(kTypes, inputs[i].type, &Type::second)->first));
  }
  try {
    values = session_->Run({}, names_of(inputs).data(), values.data(), values.size(),
                           names_of(outputs).data(), outputs.size());
  } catch (const Ort::Exception& error) {
    throw Error("{} fails on an input of {}: {}", file.string(), fmt::join(tensors[0].sizes(), " x "),
                error.what());
  }

  std::vector<Tensor> results;
  results.reserve(values.size());
  for (Ort::Value& value : values) {
    results.push_back(torch::from_blob(value.GetTensorMutableRawData(),
                                       value.GetTensorTypeAndShapeInfo().GetShape(),
                                       outputs[results.size()].type)
                          .clone());
  }
  return results;
}

std::string to_string(const std::vector<Port>& ports) {
  const auto length = [](std::int64_t size) { return size < 0 ? "?" : std::to_string(size); };
  const auto text = [&](const Port& port) {
    return fmt::format("{} [{}]", port.name, fmt::join(port.shape | std::views::transform(length), ", "));
  };
  return fmt::format("{}", fmt::join(ports | std::views::transform(text), ", "));
}

}  // namespace blindspot::onnx

std::string blindspot::onnx_runtime_version() {
  return Ort::GetVersionString();
}
