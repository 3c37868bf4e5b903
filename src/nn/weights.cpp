#include "nn/weights.h"

#include <fmt/ranges.h>

#include <fstream>
#include <set>

#include "core/error.h"
#include "core/parse_json.h"

namespace blindspot::nn {
namespace {

constexpr std::uint64_t kMaxHeaderBytes = 16 << 20;

const std::map<std::string, torch::Dtype> kTypes{
    {"F64", torch::kFloat64}, {"F32", torch::kFloat32}, {"F16", torch::kFloat16}, {"BF16", torch::kBFloat16},
    {"I64", torch::kInt64},   {"I32", torch::kInt32},   {"I16", torch::kInt16},   {"I8", torch::kInt8},
    {"U8", torch::kUInt8},    {"BOOL", torch::kBool}};

/// Reads the tensor that a header entry describes. The data of all tensors lies in [start, end).
Tensor read_tensor(std::istream& file, const Json& entry, std::uint64_t start, std::uint64_t end) {
  const auto type = kTypes.find(entry.at("dtype"));
  if (type == kTypes.end()) throw Error("it has the unknown type {}", entry.at("dtype").dump());
  const std::vector<std::int64_t> shape = entry.at("shape");
  const std::array<std::int64_t, 2> offsets = entry.at("data_offsets");
  if (offsets[0] < 0 || offsets[0] > offsets[1] || std::cmp_greater(offsets[1], end - start))
    throw Error("it is cut short");

  double bytes = c10::elementSize(type->second);
  for (const std::int64_t length : shape) bytes *= length < 0 ? NAN : length;
  if (bytes != static_cast<double>(offsets[1] - offsets[0])) throw Error("a shape disagrees with its data");

  Tensor tensor = torch::empty(shape, type->second);
  file.seekg(start + offsets[0]).read(static_cast<char*>(tensor.data_ptr()), tensor.nbytes());
  if (!file) throw Error("it is cut short");
  return tensor;
}

void read_shard(const fs::path& path, Weights& weights) {
  const std::uint64_t size = fs::file_size(path);
  std::ifstream file(path, std::ios::binary);
  std::uint64_t length = 0;
  file.read(reinterpret_cast<char*>(&length), sizeof length);
  if (!file || length > std::min(kMaxHeaderBytes, size - sizeof length)) throw Error("it has no header");
  std::string text(length, '\0');
  file.read(text.data(), length);

  const Json header = parse_model_json(text);
  std::uint64_t unread = size;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") {
      weights.metadata = entry;
      continue;
    }
    const Tensor tensor = read_tensor(file, entry, sizeof length + length, size);
    if (tensor.nbytes() > unread) throw Error("its tensors overlap");
    unread -= tensor.nbytes();
    weights.tensors[name] = tensor;
  }
}

}  // namespace

const Tensor& Weights::at(const std::string& name) const {
  const auto found = tensors.find(name);
  if (found == tensors.end()) throw Error("{} has no tensor {}", origin, name);
  return found->second;
}

const Tensor& Weights::at(const std::string& name, torch::IntArrayRef shape) const {
  const Tensor& tensor = at(name);
  if (tensor.sizes() != shape) {
    throw Error("{}: {} has the shape {}, not {}", origin, name, tensor.sizes().vec(), shape.vec());
  }
  return tensor;
}

void Weights::insert(const std::string& prefix, const Weights& other) {
  for (const auto& [name, tensor] : other.tensors) tensors[prefix + name] = tensor;
}

Weights Weights::under(const std::string& prefix) const {
  Weights part{.origin = origin};
  for (const auto& [name, tensor] : tensors) {
    if (name.starts_with(prefix)) part.tensors[name.substr(prefix.size())] = tensor;
  }
  return part;
}

Weights Weights::clone() const {
  Weights copy = *this;
  for (auto& [name, tensor] : copy.tensors) tensor = tensor.detach().clone();
  return copy;
}

Weights read_weights(const fs::path& file) {
  if (!fs::is_regular_file(file)) throw Error("cannot read {}: no such file", file.string());
  Weights weights{.origin = file.string()};
  fs::path reading = file;
  try {
    std::set<fs::path> shards{file};
    if (file.extension() == ".json") {
      shards.clear();
      const Json index = parse_model_json(read_file(file, kMaxHeaderBytes));
      for (const std::string shard : index.at("weight_map")) {
        shards.insert(file.parent_path() / fs::path(shard).filename());
      }
    }
    for (const fs::path& shard : shards) read_shard(reading = shard, weights);
  } catch (const std::exception& error) {
    throw Error("{} is not a whole safetensors file: {}", reading.string(), error.what());
  }
  return weights;
}

void write_weights(const fs::path& file, const Weights& weights) {
  Json header = Json::object();
  if (!weights.metadata.empty()) header["__metadata__"] = weights.metadata;
  std::size_t offset = 0;
  for (const auto& [name, tensor] : weights.tensors) {
    const auto type = std::ranges::find(kTypes, tensor.scalar_type(), [](auto& pair) { return pair.second; });
    TORCH_CHECK(type != kTypes.end(), "safetensors cannot hold ", name);
    header[name] = {{"dtype", type->first},
                    {"shape", tensor.sizes().vec()},
                    {"data_offsets", {offset, offset + tensor.nbytes()}}};
    offset += tensor.nbytes();
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');

  const std::uint64_t length = text.size();
  std::string bytes;
  bytes.reserve(sizeof length + length + offset);
  bytes.append(reinterpret_cast<const char*>(&length), sizeof length).append(text);
  for (const auto& [name, tensor] : weights.tensors) {
    const Tensor flat = tensor.detach().cpu().contiguous();
    bytes.append(static_cast<const char*>(flat.data_ptr()), flat.nbytes());
  }
  write_file(file, bytes);
}

}  // namespace blindspot::nn
