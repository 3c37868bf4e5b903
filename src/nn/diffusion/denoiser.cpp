#include "nn/diffusion/denoiser.h"

#include "core/error.h"
#include "nn/diffusion/flux.h"
#include "nn/diffusion/unet.h"

namespace blindspot::nn {
namespace {

constexpr std::array kTensors = {&Conditions::text, &Conditions::pooled, &Conditions::hint};

}  // namespace

Conditions Conditions::to(torch::Device device) const {
  Conditions moved;
  for (const auto tensor : kTensors) {
    if ((this->*tensor).defined()) moved.*tensor = (this->*tensor).to(device);
  }
  return moved;
}

Conditions Conditions::join(const std::vector<Conditions>& parts) {
  Conditions joined;
  for (const auto tensor : kTensors) {
    if (!(parts.front().*tensor).defined()) continue;
    std::vector<Tensor> rows;
    rows.reserve(parts.size());
    for (const Conditions& part : parts) rows.push_back(part.*tensor);
    joined.*tensor = torch::cat(rows);
  }
  return joined;
}

Denoiser denoiser(const Scope& scope, const Config& config) {
  config.require(R"({"quantization_config": null})");
  const std::string kind = config.kind();
  if (kind == "UNet2DConditionModel") return unet(scope, config);
  if (kind == "FluxTransformer2DModel") return flux1(scope, config);
  if (kind == "Flux2Transformer2DModel") return flux2(scope, config);
  throw Error("{}: a denoiser of the class \"{}\" is not supported", config.origin, kind);
}

}  // namespace blindspot::nn
