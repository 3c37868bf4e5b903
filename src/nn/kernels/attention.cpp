#include "nn/kernels/attention.h"

#include <algorithm>
#include <array>
#include <memory>

#include "nn/kernels/product.h"
#include "nn/kernels/targets.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/kernels/attention.cpp"
#include <hwy/foreach_target.h>
#include "nn/kernels/activation-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace blindspot::nn::kernels::HWY_NAMESPACE {

/// Turns scores into weights, of which the largest is 1, and returns their sum.
float Weigh(float* scores, std::int64_t count, float scale) {
  const hn::ScalableTag<float> tag;
  const std::int64_t lanes = hn::Lanes(tag), whole = count - count % lanes, rest = count - whole;
  auto most = hn::LoadNOr(hn::Set(tag, scores[0]), tag, scores + whole, rest);
  for (std::int64_t i = 0; i < whole; i += lanes) most = hn::Max(most, hn::LoadU(tag, scores + i));
  most = hn::MaxOfLanes(tag, most);

  const auto weights = [&](auto score) HWY_ATTR {
    return two_to(hn::Mul(hn::Sub(score, most), hn::Set(tag, scale * std::numbers::log2e_v<float>)));
  };
  auto sum = hn::IfThenElseZero(hn::FirstN(tag, rest), weights(hn::LoadN(tag, scores + whole, rest)));
  hn::StoreN(sum, tag, scores + whole, rest);
  for (std::int64_t i = 0; i < whole; i += lanes) {
    const auto weight = weights(hn::LoadU(tag, scores + i));
    hn::StoreU(weight, tag, scores + i);
    sum = hn::Add(sum, weight);
  }
  return hn::ReduceSum(tag, sum);
}

}  // namespace blindspot::nn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace blindspot::nn::kernels {

HWY_EXPORT(Weigh);

void attend(const Head& head, std::int64_t first) {
  const std::int64_t rows = std::min(kQueriesAtOnce, head.queries - first);
  const auto room = std::make_unique_for_overwrite<float[]>(rows * (head.keys + head.value_width));
  float* const scores = room.get();
  float* const mixed = scores + rows * head.keys;

  multiply({{rows, head.query_rows + first * head.query_step, head.query_step},
            head.width,
            head.keys,
            head.key_panels,
            scores});
  std::array<float, kQueriesAtOnce> sums{};
  for (std::int64_t row = 0; row < rows; ++row)
    sums[row] = HWY_DYNAMIC_DISPATCH(Weigh)(scores + row * head.keys, head.keys, head.scale);
  multiply({{rows, scores, head.keys}, head.keys, head.value_width, head.value_panels, mixed});
  for (std::int64_t row = 0; row < rows; ++row) {
    std::transform(mixed + row * head.value_width, mixed + (row + 1) * head.value_width,
                   head.y + (first + row) * head.y_step,
                   [share = 1 / sums[row]](float x) { return x * share; });
  }
}

}  // namespace blindspot::nn::kernels
#endif
