#include "nn/kernels/product.h"

#include <algorithm>

#include "nn/kernels/targets.h"
#include "nn/parallel.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/kernels/product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/cache_control.h>
#include "nn/kernels/activation-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace blindspot::nn::kernels::HWY_NAMESPACE {
namespace {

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
  sum = activated(sum, p.activation);
  count < kLanes ? hn::StoreN(sum, Tag(), p.y + at, count) : hn::StoreU(sum, Tag(), p.y + at);
}

/// `kRows` rows times one panel, with all the sums in registers. The next panel is fetched meanwhile.
template <int kRows>
HWY_INLINE void tile(const Product& p, std::int64_t row, std::int64_t column) {
  const std::int64_t inner = p.inner, run = inner / p.x.runs;
  const float* x[kRows];
  const float* weights = p.panels + column * inner;
  const std::int64_t ahead = column + 2 * kLanes < p.columns ? 2 * kLanes * inner : 0;
  Vector left[kRows], right[kRows];
  HWY_UNROLL(16)
  for (int r = 0; r < kRows; ++r) {
    x[r] = p.x.values + (p.x.starts != nullptr ? p.x.starts[row + r] : (row + r) * inner);
    left[r] = hn::LoadU(Tag(), p.bias + column);
    right[r] = hn::LoadU(Tag(), p.bias + column + kLanes);
    hwy::Prefetch(p.y + (row + r) * p.columns + column);
    if (p.residual != nullptr) hwy::Prefetch(p.residual + (row + r) * p.columns + column);
  }
  for (std::int64_t start = 0, runs = p.x.runs; runs > 0; --runs, start += p.x.run_step) {
    HWY_UNROLL(4)
    for (std::int64_t k = start; k < start + run; ++k, weights += 2 * kLanes) {
      __builtin_prefetch(weights + ahead, /*for writing=*/0, /*into the second cache=*/2);
      const Vector first = hn::LoadU(Tag(), weights), second = hn::LoadU(Tag(), weights + kLanes);
      HWY_UNROLL(16)
      for (int r = 0; r < kRows; ++r) {
        const Vector factor = hn::Set(Tag(), x[r][k]);
        left[r] = hn::MulAdd(factor, first, left[r]);
        right[r] = hn::MulAdd(factor, second, right[r]);
      }
    }
  }
  HWY_UNROLL(16)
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
  for_each_index((p.x.count + kStripRows - 1) / kStripRows * panels, [&](std::int64_t task) {
    const std::int64_t row = task / panels * kStripRows;
    strip(p, row, std::min(row + kStripRows, p.x.count), task % panels * width);
  });
}

}  // namespace blindspot::nn::kernels
#endif
