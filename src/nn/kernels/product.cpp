#include "nn/kernels/product.h"

#include <ATen/Parallel.h>

#include <algorithm>

#include "nn/kernels/targets.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/kernels/product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/cache_control.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace blindspot::nn::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;
using Vector = hn::Vec<Tag>;

constexpr std::int64_t kLanes = hn::MaxLanes(Tag());

/// Stores a vector of sums, or as much of it as lies before the last column.
HWY_INLINE void finish(const Product& p, Vector sum, std::int64_t row, std::int64_t column) {
  if (column >= p.columns) return;
  const std::int64_t at = row * p.columns + column, count = p.columns - column;
  if (p.residual != nullptr) {
    sum = hn::Add(
        sum, count < kLanes ? hn::LoadN(Tag(), p.residual + at, count) : hn::LoadU(Tag(), p.residual + at));
  }
  if (p.relu) sum = hn::ZeroIfNegative(sum);
  count < kLanes ? hn::StoreN(sum, Tag(), p.y + at, count) : hn::StoreU(sum, Tag(), p.y + at);
}

/// `kRows` rows times one panel, with all the sums in registers. The next panel is fetched meanwhile.
template <int kRows>
HWY_INLINE void tile(const Product& p, std::int64_t row, std::int64_t column) {
  const std::int64_t inner = p.inner;
  const float* x = p.x + row * inner;
  const float* weights = p.panels + column * inner;
  const std::int64_t ahead = column + 2 * kLanes < p.columns ? 2 * kLanes * inner : 0;
  Vector left[kRows], right[kRows];
  HWY_UNROLL(kRows)
  for (int r = 0; r < kRows; ++r) {
    left[r] = hn::LoadU(Tag(), p.bias + column);
    right[r] = hn::LoadU(Tag(), p.bias + column + kLanes);
    hwy::Prefetch(p.y + (row + r) * p.columns + column);
    if (p.residual != nullptr) hwy::Prefetch(p.residual + (row + r) * p.columns + column);
  }
  HWY_UNROLL(4)
  for (std::int64_t k = 0; k < inner; ++k, weights += 2 * kLanes) {
    __builtin_prefetch(weights + ahead, /*for writing=*/0, /*into the second cache=*/2);
    const Vector first = hn::LoadU(Tag(), weights), second = hn::LoadU(Tag(), weights + kLanes);
    HWY_UNROLL(kRows)
    for (int r = 0; r < kRows; ++r) {
      const Vector factor = hn::Set(Tag(), x[r * inner + k]);
      left[r] = hn::MulAdd(factor, first, left[r]);
      right[r] = hn::MulAdd(factor, second, right[r]);
    }
  }
  HWY_UNROLL(kRows)
  for (int r = 0; r < kRows; ++r) {
    finish(p, left[r], row + r, column);
    finish(p, right[r], row + r, column + kLanes);
  }
}

/// The rows from `row` up to `end` times one panel: in tiles of `kRows`, and the rest in a smaller one.
template <int kRows>
void tiles(const Product& p, std::int64_t row, std::int64_t end, std::int64_t column) {
  for (; row + kRows <= end; row += kRows) tile<kRows>(p, row, column);
  if constexpr (kRows > 1) {
    if (row < end) tiles<kRows - 1>(p, row, end, column);
  }
}

}  // namespace

std::int64_t PanelWidth() {
  return 2 * kLanes;
}

void Strip(const Product& p, std::int64_t row, std::int64_t end, std::int64_t column) {
  tiles<kTileRows>(p, row, end, column);
}

}  // namespace blindspot::nn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace blindspot::nn::kernels {

namespace {

/// So many rows go through all the panels before the next are read.
constexpr std::int64_t kStripRows = 48 * kTileRows;

}  // namespace

HWY_EXPORT(PanelWidth);
HWY_EXPORT(Strip);

std::int64_t panel_width() {
  return HWY_DYNAMIC_DISPATCH(PanelWidth)();
}

void multiply(const Product& p) {
  const std::int64_t width = panel_width(), panels = (p.columns + width - 1) / width;
  const auto strip = HWY_DYNAMIC_POINTER(Strip);
  at::parallel_for(0, (p.rows + kStripRows - 1) / kStripRows * panels, 1,
                   [&](std::int64_t begin, std::int64_t end) {
                     for (std::int64_t task = begin; task < end; ++task) {
                       const std::int64_t row = task / panels * kStripRows;
                       strip(p, row, std::min(row + kStripRows, p.rows), task % panels * width);
                     }
                   });
}

}  // namespace blindspot::nn::kernels
#endif
