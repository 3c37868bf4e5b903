#include "nn/kernels/norm.h"

#include "nn/kernels/targets.h"
#include "nn/parallel.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/kernels/norm.cpp"
#include <hwy/foreach_target.h>
#include "nn/kernels/activation-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace blindspot::nn::kernels::HWY_NAMESPACE {
namespace {

using Tag = hn::CappedTag<float, 8>;
using Vector = hn::Vec<Tag>;

HWY_INLINE Vector load(const float* from) {
  return hn::LoadU(Tag(), from);
}

HWY_INLINE void add_to(float* sum, Vector value) {
  hn::StoreU(hn::Add(load(sum), value), Tag(), sum);
}

HWY_INLINE Vector before_activation(const Affine& a, std::int64_t at, std::int64_t c) {
  const Vector z = hn::MulAdd(load(a.x + at), load(a.scale + c), load(a.shift + c));
  return a.residual != nullptr ? hn::Add(z, load(a.residual + at)) : z;
}

/// Calls `visit(offset, channel)` for each vector of a block.
template <typename Visit>
HWY_INLINE void sweep(std::int64_t block, std::int64_t rows, std::int64_t channels, Visit visit) {
  const std::int64_t end = std::min(rows, (block + 1) * kBlockRows);
  for (std::int64_t row = block * kBlockRows; row < end; ++row) {
    for (std::int64_t c = 0; c < channels; c += hn::Lanes(Tag())) visit(row * channels + c, c);
  }
}

}  // namespace

void Moments(std::int64_t block, const float* x, std::int64_t rows, std::int64_t channels, float* sums) {
  sums += block * 2 * channels;
  sweep(block, rows, channels, [=](std::int64_t at, std::int64_t c) HWY_ATTR {
    const Vector value = load(x + at);
    add_to(sums + c, value);
    add_to(sums + channels + c, hn::Mul(value, value));
  });
}

void Activate(std::int64_t block, Affine a, float* y) {
  sweep(block, a.rows, a.channels, [=](std::int64_t at, std::int64_t c) HWY_ATTR {
    hn::StoreU(activated(before_activation(a, at, c), a.activation), Tag(), y + at);
  });
}

void ActivateBackward(std::int64_t block, Affine a, const float* dy, float* dz, float* sums) {
  sums += block * 2 * a.channels;
  sweep(block, a.rows, a.channels, [=](std::int64_t at, std::int64_t c) HWY_ATTR {
    const Vector z = before_activation(a, at, c);
    Vector gradient = load(dy + at);
    if (a.activation == Activation::relu) gradient = hn::IfThenElseZero(hn::Gt(z, hn::Zero(Tag())), gradient);
    if (a.activation == Activation::silu) {
      const Vector s = sigmoid(z);  // silu' = s + z·s·(1 − s)
      gradient = hn::Mul(gradient, hn::MulAdd(z, hn::NegMulAdd(s, s, s), s));
    }
    hn::StoreU(gradient, Tag(), dz + at);
    add_to(sums + c, gradient);
    add_to(sums + a.channels + c, hn::Mul(gradient, load(a.x + at)));
  });
}

void Combine(std::int64_t block, Affine a, const float* dz, const float* gain, float* dx) {
  sweep(block, a.rows, a.channels, [=](std::int64_t at, std::int64_t c) HWY_ATTR {
    hn::StoreU(hn::MulAdd(load(dz + at), load(gain + c), before_activation(a, at, c)), Tag(), dx + at);
  });
}

}  // namespace blindspot::nn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace blindspot::nn::kernels {
namespace {

template <typename Kernel, typename... Args>
void for_each_block(std::int64_t rows, Kernel kernel, const Args&... args) {
  for_each_index(blocks_of(rows), [&](std::int64_t block) { kernel(block, args...); });
}

}  // namespace

HWY_EXPORT(Moments);
HWY_EXPORT(Activate);
HWY_EXPORT(ActivateBackward);
HWY_EXPORT(Combine);

void moments(const float* x, std::int64_t rows, std::int64_t channels, float* sums) {
  for_each_block(rows, HWY_DYNAMIC_POINTER(Moments), x, rows, channels, sums);
}

void activate(const Affine& affine, float* y) {
  for_each_block(affine.rows, HWY_DYNAMIC_POINTER(Activate), affine, y);
}

void activate_backward(const Affine& affine, const float* dy, float* dz, float* sums) {
  for_each_block(affine.rows, HWY_DYNAMIC_POINTER(ActivateBackward), affine, dy, dz, sums);
}

void combine(const Affine& affine, const float* dz, const float* gain, float* dx) {
  for_each_block(affine.rows, HWY_DYNAMIC_POINTER(Combine), affine, dz, gain, dx);
}

}  // namespace blindspot::nn::kernels
#endif
