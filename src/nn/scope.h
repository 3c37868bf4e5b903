#pragma once

#include <functional>
#include <optional>
#include <string>

#include "nn/weights.h"

namespace blindspot::nn {

/// A place in a set of weights, from which a layer takes its tensors by name.
///
/// Taking a tensor moves it, within the set, to the device and layout that layers use. So afterwards the
/// set is the network's live state: what requires a gradient there is what trains.
class Scope {
 public:
  /// Fills a new tensor, drawing from the generator if it needs to.
  using Initialiser = std::function<void(Tensor&, const at::Generator&)>;

  /// For running a network. Every tensor must be in `weights`, which must outlive the scope.
  Scope(Weights& weights, torch::Device device) : weights_(&weights), device_(device) {}

  Scope operator/(const std::string& name) const;
  Scope operator/(int index) const { return *this / std::to_string(index); }
  /// Layers made from the result train, or do not.
  Scope learning(bool learns) const;
  /// With a seed, missing tensors are made; without one they are an error.
  Scope creating(std::optional<std::uint64_t> seed) const;
  /// Layers made from the result keep their tensors in `type`, and not in float.
  Scope typed(torch::Dtype type) const;

  torch::Device device() const { return device_; }
  torch::Dtype type() const { return type_; }
  bool learns() const { return learns_; }
  bool has(const std::string& name) const { return weights_->tensors.contains(prefix_ + name); }
  std::vector<std::int64_t> shape(const std::string& name) const;

  Tensor parameter(const std::string& name, torch::IntArrayRef shape, const Initialiser& initialise) const;
  /// A tensor that gradients do not change.
  Tensor buffer(const std::string& name, torch::IntArrayRef shape, const Initialiser& initialise) const;

 private:
  Weights* weights_;
  torch::Device device_;
  torch::Dtype type_ = torch::kFloat32;
  std::string prefix_;
  bool learns_ = false;
  std::optional<std::uint64_t> seed_;
};

Scope::Initialiser filled(double value);
/// Uniform within ±1/√fan-in, as PyTorch starts a convolution.
Scope::Initialiser fan_in_uniform();

}  // namespace blindspot::nn
