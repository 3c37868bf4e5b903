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

/// e^-z is 2^whole · 2^rest, with a polynomial for the second that is right to 1e-7. That takes half the
/// instructions of Highway's Exp.
template <typename Vector>
HWY_INLINE Vector sigmoid(Vector z) {
  const hn::DFromV<Vector> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  const auto all = [&](float value) HWY_ATTR { return hn::Set(floats, value); };
  const Vector power = hn::Clamp(hn::Mul(z, all(-std::numbers::log2e_v<float>)), all(-100), all(100));
  const auto whole = hn::NearestInt(power);
  const Vector rest = hn::Sub(power, hn::ConvertTo(floats, whole));
  Vector sum = hn::MulAdd(all(0.00132186725F), rest, all(0.00967169794F));
  sum = hn::MulAdd(sum, rest, all(0.0555089295F));
  sum = hn::MulAdd(sum, rest, all(0.24022238F));
  sum = hn::MulAdd(sum, rest, all(0.693146856F));
  sum = hn::MulAdd(sum, rest, all(1));
  const Vector exponential = hn::BitCast(floats, hn::Add(hn::BitCast(ints, sum), hn::ShiftLeft<23>(whole)));
  return hn::Div(all(1), hn::Add(all(1), exponential));
}

template <typename Vector>
HWY_INLINE Vector activated(Vector z, Activation activation) {
  if (activation == Activation::relu) return hn::ZeroIfNegative(z);
  return activation == Activation::silu ? hn::Mul(z, sigmoid(z)) : z;
}

}  // namespace blindspot::nn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
