#include "nn/gradient_sum.h"

#include <c10/util/ScopeExit.h>
#include <torch/csrc/autograd/function_hook.h>

#include "core/team.h"
#include "nn/flat.h"

namespace blindspot::nn {

/// 4 MB: large enough for a network's full speed, and small enough that a detector has several.
constexpr std::int64_t kBucketFloats = 1 << 20;

struct GradientSum::Hook : torch::autograd::PostAccumulateGradHook {
  Hook(GradientSum& owner, std::size_t index) : owner(owner), index(index) {}
  void operator()(const Tensor& /*parameter*/) override { owner.arrived(index); }

  GradientSum& owner;
  std::size_t index;
};

GradientSum::GradientSum(std::vector<Tensor> parameters)
    : parameters_(std::move(parameters)), shared_(team().size() > 1) {
  for (std::size_t i = 0; shared_ && i < parameters_.size(); ++i)
    torch::autograd::impl::set_post_acc_grad_hooks(parameters_[i], std::make_unique<Hook>(*this, i));
}

GradientSum::~GradientSum() {
  for (const Tensor& parameter : parameters_)
    torch::autograd::impl::set_post_acc_grad_hooks(parameter, nullptr);
}

void GradientSum::backward(const Tensor& loss) {
  if (!shared_) return loss.backward();
  for (Bucket& bucket : buckets_) bucket.awaited = bucket.members.size();
  if (loss.requires_grad()) {
    listening_ = true;
    const auto stop = c10::make_scope_exit([&] { listening_ = false; });
    loss.backward();
  }
  if (buckets_.empty()) fill_buckets();
  while (sent_ < buckets_.size()) send_next();
  collect();
}

void GradientSum::arrived(std::size_t parameter) {
  if (!listening_) return;
  if (buckets_.empty()) return arrivals_.push_back(parameter);
  --buckets_[bucket_of_[parameter]].awaited;
  while (sent_ < buckets_.size() && buckets_[sent_].awaited == 0) send_next();
}

void GradientSum::fill_buckets() {
  constexpr std::size_t kNone = SIZE_MAX;
  std::vector<std::size_t> order = team().ask_leader([&] { return arrivals_; });
  for (std::size_t i = 0; i < parameters_.size(); ++i) order.push_back(i);  // Those that got no gradient.
  bucket_of_.assign(parameters_.size(), kNone);
  std::int64_t filled = kBucketFloats;
  for (const std::size_t i : order) {
    if (bucket_of_[i] != kNone) continue;
    if (filled >= kBucketFloats) buckets_.emplace_back(), filled = 0;
    bucket_of_[i] = buckets_.size() - 1;
    buckets_.back().members.push_back(i);
    filled += parameters_[i].numel();
  }
}

void GradientSum::send_next() {
  Bucket& bucket = buckets_[sent_];
  std::vector<Tensor> pieces;
  for (const std::size_t i : bucket.members) {
    const Tensor& parameter = parameters_[i];
    pieces.push_back(parameter.grad().defined() ? flat(parameter.grad())
                                                : parameter.new_zeros(parameter.numel()));
  }
  bucket.sum = torch::cat(pieces);
  ++sent_;
  for (const std::size_t i : bucket.members) parameters_[i].mutable_grad().reset();
  summing_ = std::async(std::launch::async, [earlier = std::move(summing_), sum = bucket.sum]() mutable {
    const Tensor host = sum.cpu();
    if (earlier.valid()) earlier.get();
    team().sum({host.data_ptr<float>(), static_cast<std::size_t>(host.numel())});
    sum.copy_(host);
  });
}

void GradientSum::collect() {
  summing_.get();
  sent_ = 0;
  for (Bucket& bucket : buckets_) {
    const Tensor sum = std::move(bucket.sum);
    for (std::int64_t offset = 0; const std::size_t i : bucket.members) {
      const Tensor& parameter = parameters_[i];
      parameter.mutable_grad() = sum.as_strided(parameter.sizes(), parameter.strides(), offset);
      offset += parameter.numel();
    }
  }
}

}  // namespace blindspot::nn
