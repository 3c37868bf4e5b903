// Highway includes this once for each instruction set, which is what its guard allows.
#if defined(BLINDSPOT_ACTIVATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BLINDSPOT_ACTIVATION_INL
#undef BLINDSPOT_ACTIVATION_INL
#else
#define BLINDSPOT_ACTIVATION_INL
#endif

#include <hwy/highway.h>

#include <numbers>

#include "nn/kernels/activation.h"

HWY_BEFORE_NAMESPACE();
namespace blindspot::nn::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// 2^power is 2^whole · 2^rest, with a polynomial for the second that is right to 1e-7. That takes half the
/// instructions of Highway's Exp.
template <typename Vector>
HWY_INLINE Vector two_to(Vector power) {
  const hn::DFromV<Vector> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  const auto all = [&](float value) HWY_ATTR { return hn::Set(floats, value); };
  power = hn::Clamp(power, all(-100), all(100));
  // Adding 1.5 · 2²³ rounds it, and leaves the whole number in the lowest bits.
  const Vector rounded = hn::Add(power, all(0x1.8p23F));
  const Vector rest = hn::Sub(power, hn::Sub(rounded, all(0x1.8p23F)));
  Vector sum = hn::MulAdd(all(0.00132186725F), rest, all(0.00967169794F));
  sum = hn::MulAdd(sum, rest, all(0.0555089295F));
  sum = hn::MulAdd(sum, rest, all(0.24022238F));
  sum = hn::MulAdd(sum, rest, all(0.693146856F));
  sum = hn::MulAdd(sum, rest, all(1));
  return hn::BitCast(floats, hn::Add(hn::BitCast(ints, sum), hn::ShiftLeft<23>(hn::BitCast(ints, rounded))));
}

/// Of `gain` · z.
template <typename Vector>
HWY_INLINE Vector sigmoid(Vector z, float gain = 1) {
  const hn::DFromV<Vector> floats;
  const Vector exponential = two_to(hn::Mul(z, hn::Set(floats, -gain * std::numbers::log2e_v<float>)));
  return hn::Div(hn::Set(floats, 1), hn::Add(hn::Set(floats, 1), exponential));
}

/// The standard normal's distribution function, to 1e-7 (Abramowitz and Stegun, 26.2.17).
template <typename Vector>
HWY_INLINE Vector normal_below(Vector z) {
  const auto all = [](float value) HWY_ATTR { return hn::Set(hn::DFromV<Vector>(), value); };
  const Vector t = hn::Div(all(1), hn::MulAdd(hn::Abs(z), all(0.2316419F), all(1)));
  Vector sum = hn::MulAdd(all(1.330274429F), t, all(-1.821255978F));
  sum = hn::MulAdd(sum, t, all(1.781477937F));
  sum = hn::MulAdd(sum, t, all(-0.356563782F));
  sum = hn::MulAdd(sum, t, all(0.319381530F));
  const Vector bell = two_to(hn::Mul(hn::Mul(z, z), all(-std::numbers::log2e_v<float> / 2)));
  const Vector tail = hn::Mul(hn::Mul(sum, t), hn::Mul(bell, all(0.39894228F)));
  return hn::IfNegativeThenElse(z, tail, hn::Sub(all(1), tail));
}

template <typename Vector>
HWY_INLINE Vector activated(Vector z, Activation activation) {
  switch (activation) {
    case Activation::none:
      return z;
    case Activation::relu:
      return hn::ZeroIfNegative(z);
    case Activation::silu:
      return hn::Mul(z, sigmoid(z));
    case Activation::gelu:
      return hn::Mul(z, normal_below(z));
    case Activation::quick_gelu:
      return hn::Mul(z, sigmoid(z, 1.702F));
    case Activation::gelu_tanh:
      break;
  }
  // (1 + tanh u) / 2 is the sigmoid of 2u.
  const Vector cubic = hn::MulAdd(hn::Mul(z, z), hn::Mul(z, hn::Set(hn::DFromV<Vector>(), 0.044715F)), z);
  return hn::Mul(z, sigmoid(cubic, 1.5957691F));
}

}  // namespace blindspot::nn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
