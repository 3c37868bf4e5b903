#include "nn/scope.h"

#include <ATen/CPUGeneratorImpl.h>

#include "core/hash.h"

namespace blindspot::nn {

Scope Scope::operator/(const std::string& name) const {
  Scope inner = *this;
  inner.prefix_ += name + '.';
  return inner;
}

Scope Scope::learning(bool learns) const {
  Scope changed = *this;
  changed.learns_ = learns;
  return changed;
}

Scope Scope::creating(std::optional<std::uint64_t> seed) const {
  Scope changed = *this;
  changed.seed_ = seed;
  return changed;
}

Scope Scope::typed(torch::Dtype type) const {
  Scope changed = *this;
  changed.type_ = type;
  return changed;
}

std::vector<std::int64_t> Scope::shape(const std::string& name) const {
  return weights_->at(prefix_ + name).sizes().vec();
}

Tensor Scope::parameter(const std::string& name, torch::IntArrayRef shape,
                        const Initialiser& initialise) const {
  return buffer(name, shape, initialise).requires_grad_(learns_);
}

Tensor Scope::buffer(const std::string& name, torch::IntArrayRef shape, const Initialiser& initialise) const {
  const std::string path = prefix_ + name;
  if (seed_ && !has(name)) {
    Tensor& made = weights_->tensors[path] = torch::empty(shape, device_.is_meta() ? device_ : torch::kCPU);
    if (!made.is_meta()) initialise(made, at::detail::createCPUGenerator(stable_hash(path, *seed_)));
  }
  const auto layout = shape.size() == 4 ? torch::MemoryFormat::ChannelsLast : torch::MemoryFormat::Contiguous;
  return weights_->tensors[path] = weights_->at(path, shape).detach().to(device_, type_).contiguous(layout);
}

Scope::Initialiser filled(double value) {
  return [value](Tensor& tensor, const at::Generator&) { tensor.fill_(value); };
}

Scope::Initialiser fan_in_uniform() {
  return [](Tensor& tensor, const at::Generator& generator) {
    const double bound = 1 / std::sqrt(tensor[0].numel());
    tensor.uniform_(-bound, bound, generator);
  };
}

}  // namespace blindspot::nn
