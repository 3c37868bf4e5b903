// diffusion_probe shapes CONFIG: prints the names and shapes of the tensors of a network.
// diffusion_probe run CONFIG WEIGHTS IN OUT: runs it on the tensors of one safetensors file, into another.
// diffusion_probe tune CONFIG WEIGHTS IN OUT: the same for steps of Prodigy on a new adapter.
// diffusion_probe time CONFIG DEVICE SIDE BATCH STEPS: prints the seconds of one step of a denoiser with
// random weights, on images of SIDE pixels.

#include <torch/utils.h>

#include <chrono>

#include "nn/diffusion/adapters.h"
#include "nn/diffusion/autoencoder.h"
#include "nn/diffusion/denoiser.h"
#include "nn/diffusion/t5.h"
#include "nn/prodigy.h"

namespace blindspot::nn {
namespace {

using Network = std::function<Weights(const Weights&)>;

Network network(const Scope& scope, const Config& config) {
  if (config.kind().empty()) {
    return [run = t5_encoder(scope, config)](const Weights& in) {
      return Weights{{{"states", run(in.at("tokens"))}}};
    };
  }
  if (config.kind() == "AutoencoderTiny") {
    return [run = tiny_decoder(scope, config)](const Weights& in) {
      return Weights{{{"images", run(in.at("latents"))}}};
    };
  }
  if (config.kind().starts_with("Autoencoder")) {
    return [both = autoencoder(scope, config)](const Weights& in) {
      return Weights{{{"latents", both.encode(in.at("images"))}, {"images", both.decode(in.at("latents"))}}};
    };
  }
  return [run = denoiser(scope, config)](Weights in) {
    const Conditions conditions = {in.at("text"), in.tensors["pooled"], in.tensors["hint"]};
    return Weights{{{"answer", run({in.at("latents"), in.at("times"), conditions, 3.5})}}};
  };
}

Weights without_values(const Config& config) {
  Weights weights;
  network(Scope(weights, torch::kMeta).creating(0), config);
  return weights;
}

void print_shapes(const Config& config) {
  Json shapes;
  for (const auto& [name, tensor] : without_values(config).tensors) shapes[name] = tensor.sizes().vec();
  fmt::print("{}\n", shapes.dump());
}

/// The file of a new LoKr, or LoRA, after a step at each of the rates.
Weights tune(const Config& config, Weights weights, const Weights& in) {
  if (in.tensors.contains("factor")) {
    add_lokr(weights, in.at("factor").item<int>(), 0);
  } else {
    add_lora(weights, in.at("rank").item<int>(), 0);
  }
  Weights tuned;
  const Network run = network(Scope(weights, torch::kCPU), config);
  std::vector<Tensor> parameters;
  for (const auto& [name, tensor] : weights.tensors) {
    if (tensor.requires_grad()) parameters.push_back(tuned.tensors[name] = tensor);
  }
  Prodigy optimiser(parameters);
  for (const Tensor& rate : in.at("rates").unbind()) {
    torch::mse_loss(run(in).at("answer"), in.at("target")).backward();
    optimiser.step(rate.item<double>());
  }
  return adapter_file(tuned, "transformer");
}

double time_step(const Config& config, torch::Device device, std::int64_t side, std::int64_t batch,
                 int steps) {
  const bool unet = config.kind() == "UNet2DConditionModel";
  const bool second = config.kind() == "Flux2Transformer2DModel";
  const torch::Dtype type = device.is_cpu() ? torch::kFloat32 : unet ? torch::kFloat16 : torch::kBFloat16;
  const auto random = [&](torch::IntArrayRef shape) {
    return torch::empty(shape, torch::dtype(type).device(device)).uniform_(-0.02, 0.02);
  };
  Weights weights = without_values(config);
  for (auto& [name, tensor] : weights.tensors) tensor = random(tensor.sizes());
  const Denoiser run = denoiser(Scope(weights, device).typed(type), config);

  const std::int64_t cells = side / (second ? 16 : 8);
  const std::int64_t channels = config.size("in_channels", 4) / (unet || second ? 1 : 4);
  const std::int64_t width = config.size(unet ? "cross_attention_dim" : "joint_attention_dim", 1);
  const DenoiserInput input = {
      random({batch, channels, cells, cells}).to(torch::kFloat32),
      torch::full({batch}, 500.0, device),
      {random({batch, unet ? 77 : 512, width}), random({batch, config.size("pooled_projection_dim", 1)})}};
  const auto seconds_of = [&](int count) {
    const auto start = std::chrono::steady_clock::now();
    Tensor answer;
    for (int step = 0; step < count; ++step) answer = run(input);
    TORCH_CHECK(answer.isfinite().all().item<bool>(), "the answer is not finite");
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const torch::NoGradGuard no_grad;
  seconds_of(device.is_cpu() ? 1 : 3);
  return seconds_of(steps) / steps;
}

}  // namespace
}  // namespace blindspot::nn

int main(int /*argc*/, char** argv) {
  using namespace blindspot;
  const std::string task = argv[1];
  const nn::Config config = {Json::parse(read_file(argv[2])), argv[2]};
  if (task == "shapes") {
    nn::print_shapes(config);
  } else if (task == "time") {
    fmt::print("{}\n", nn::time_step(config, torch::Device(argv[3]), std::stoi(argv[4]), std::stoi(argv[5]),
                                     std::stoi(argv[6])));
  } else {
    nn::Weights weights = nn::read_weights(argv[3]);
    const nn::Weights in = nn::read_weights(argv[4]);
    nn::write_weights(argv[5], task == "tune" ? nn::tune(config, weights, in)
                                              : nn::network(nn::Scope(weights, torch::kCPU), config)(in));
  }
}
