#include "nn/diffusion/adapters.h"

#include <fmt/format.h>

#include "nn/layers/low_rank.h"

namespace blindspot::nn {
namespace {

constexpr const char* kDown = "lora_A.weight";
constexpr const char* kUp = "lora_B.weight";
constexpr const char* kOuter = "lokr_w1";
constexpr const char* kInner = "lokr_w2";

struct Place {
  Scope scope;
  std::int64_t out, in;
  bool attention;
};

std::vector<Place> places(Weights& denoiser, std::uint64_t seed) {
  const Scope scope = Scope(denoiser, torch::kCPU).creating(seed);
  std::vector<Place> found;
  for (const auto& [name, tensor] : denoiser.tensors) {
    const auto has = [&](const char* part) { return name.contains(part); };
    if (tensor.dim() == 2 && has("transformer_blocks.") && !has(".norm"))
      found.push_back(
          {scope / name.substr(0, name.rfind('.')), tensor.size(0), tensor.size(1), has(".attn")});
  }
  return found;
}

/// The largest divisor of `length` that is no more than `factor`, or than the quotient.
std::int64_t smaller_factor(std::int64_t length, std::int64_t factor) {
  std::int64_t divisor = std::max<std::int64_t>(factor, 1);
  while (length % divisor != 0) --divisor;
  if (divisor == factor) return std::min(divisor, length / divisor);
  while (length % divisor != 0 || divisor * divisor > length) --divisor;
  return divisor;
}

}  // namespace

void add_lora(Weights& denoiser, std::int64_t rank, std::uint64_t seed) {
  for (const Place& place : places(denoiser, seed)) {
    place.scope.buffer(kDown, {rank, place.in}, fan_in_uniform());
    place.scope.buffer(kUp, {place.out, rank}, filled(0));
  }
}

void add_lokr(Weights& denoiser, std::int64_t factor, std::uint64_t seed) {
  for (const Place& place : places(denoiser, seed)) {
    const std::int64_t most = place.attention ? factor : factor / 2;
    const std::int64_t rows = smaller_factor(place.out, most), columns = smaller_factor(place.in, most);
    place.scope.buffer(kOuter, {rows, columns}, fan_in_uniform());
    place.scope.buffer(kInner, {place.out / rows, place.in / columns}, filled(0));
  }
}

Layer adapted(const Scope& scope, std::int64_t in, std::int64_t out, bool biased) {
  Layer plain = linear(scope, in, out, biased);
  const auto matrix = [&](const char* name) {
    return scope.learning(true).typed(torch::kFloat32).parameter(name, scope.shape(name), {});
  };
  if (scope.has(kDown)) {
    return [plain, down = matrix(kDown), up = matrix(kUp)](const Tensor& x) {
      return with_low_rank(plain(x), x, down, up);
    };
  }
  if (!scope.has(kOuter)) return plain;
  // (A ⊗ B) x is A X Bᵀ, where X has the elements of x in rows. The product itself is never formed.
  return [plain, outer = matrix(kOuter), inner = matrix(kInner)](const Tensor& x) {
    const Tensor rows = torch::linear(x.unflatten(-1, {outer.size(1), -1}), inner.to(x.dtype()));
    return plain(x) + torch::linear(rows.mT(), outer.to(x.dtype())).mT().flatten(-2);
  };
}

Weights adapter_file(const Weights& tuned, const std::string& part) {
  Weights file = {.metadata = {{"format", "pt"}}};
  for (const auto& [name, tensor] : tuned.tensors) {
    if (name.ends_with(".weight")) {
      file.tensors[fmt::format("{}.{}", part, name)] = tensor;
      continue;
    }
    const std::size_t dot = name.rfind('.');
    std::string layer = "lycoris_" + name.substr(0, dot);
    std::ranges::replace(layer, '.', '_');
    file.tensors[layer + name.substr(dot)] = tensor;
    file.tensors[layer + ".alpha"] = torch::ones({});
  }
  return file;
}

}  // namespace blindspot::nn
