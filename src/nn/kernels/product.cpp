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

/// Two for each row of a tile.
using Sums = Vector[2 * kTileRows];

template <Activation kActivation>
HWY_NOINLINE void activate(Sums& sums) {
  HWY_UNROLL(16)
  for (Vector& sum : sums) sum = activated(sum, kActivation);
}

HWY_INLINE void activate(Sums& sums, Activation activation) {
  using enum Activation;
  switch (activation) {
    case none:
      return;
    case relu:
      return activate<relu>(sums);
    case silu:
      return activate<silu>(sums);
    case gelu:
      return activate<gelu>(sums);
    case gelu_tanh:
      return activate<gelu_tanh>(sums);
    case quick_gelu:
      return activate<quick_gelu>(sums);
  }
}

/// Takes the sums of a tile that lies over the last column to `y`.
HWY_NOINLINE void finish_part(const Product& p, Sums& sums, int rows, std::int64_t row, std::int64_t column) {
  const auto each = [&](const auto& visit) HWY_ATTR {
    for (int i = 0; i < 2 * rows; ++i) {
      const std::int64_t first = column + i % 2 * kLanes;
      if (first < p.columns) visit(sums[i], (row + i / 2) * p.columns + first, p.columns - first);
    }
  };
  if (p.residual != nullptr) {
    each([&](Vector& sum, std::int64_t at, std::int64_t count)
             HWY_ATTR { sum = hn::Add(sum, hn::LoadN(Tag(), p.residual + at, count)); });
  }
  activate(sums, p.activation);
  each([&](Vector& sum, std::int64_t at, std::int64_t count)
           HWY_ATTR { hn::StoreN(sum, Tag(), p.y + at, count); });
}

template <int kRows>
HWY_INLINE void finish(const Product& p, Sums& sums, std::int64_t row, std::int64_t column) {
  if (column + 2 * kLanes > p.columns) return finish_part(p, sums, kRows, row, column);
  const auto at = [=, columns = p.columns](int i) {
    return (row + i / 2) * columns + column + i % 2 * kLanes;
  };
  if (const float* residual = p.residual) {
    HWY_UNROLL(16)
    for (int i = 0; i < 2 * kRows; ++i) sums[i] = hn::Add(sums[i], hn::LoadU(Tag(), residual + at(i)));
  }
  activate(sums, p.activation);
  float* const y = p.y;
  HWY_UNROLL(16)
  for (int i = 0; i < 2 * kRows; ++i) hn::StoreU(sums[i], Tag(), y + at(i));
}

/// `kRows` rows times one panel, with all the sums in registers. The next panel is fetched meanwhile.
template <int kRows>
HWY_INLINE void tile(const Product& p, std::int64_t row, std::int64_t column, std::int64_t run) {
  const float* x[kRows];
  const float* weights = p.panels + column * p.inner;
  const std::int64_t ahead = column + 2 * kLanes < p.columns ? 2 * kLanes * p.inner : 0;
  Vector left[kRows], right[kRows];
  HWY_UNROLL(16)
  for (int r = 0; r < kRows; ++r) {
    x[r] = p.x.values + (p.x.starts != nullptr ? p.x.starts[row + r] : (row + r) * p.x.row_step);
    left[r] = p.bias != nullptr ? hn::LoadU(Tag(), p.bias + column) : hn::Zero(Tag());
    right[r] = p.bias != nullptr ? hn::LoadU(Tag(), p.bias + column + kLanes) : hn::Zero(Tag());
    hwy::Prefetch(p.y + (row + r) * p.columns + column);
    if (p.residual != nullptr) hwy::Prefetch(p.residual + (row + r) * p.columns + column);
  }
  for (std::int64_t start = 0, runs = p.x.runs; runs > 0; --runs, start += p.x.run_step) {
    HWY_UNROLL(2)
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
  Sums sums;
  HWY_UNROLL(16)
  for (int r = 0; r < kTileRows; ++r) {
    sums[2 * r] = r < kRows ? left[r] : hn::Zero(Tag());
    sums[2 * r + 1] = r < kRows ? right[r] : hn::Zero(Tag());
  }
  finish<kRows>(p, sums, row, column);
}

/// The rows from `row` up to `end` times one panel: in tiles of `kRows`, and the rest in a smaller one.
template <int kRows>
void tiles(const Product& p, std::int64_t row, std::int64_t end, std::int64_t column) {
  const std::int64_t run = p.inner / p.x.runs;
  for (; row + kRows <= end; row += kRows) tile<kRows>(p, row, column, run);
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

/// A strip of rows goes through all the panels before the next is read. It should stay in the second cache,
/// and be tall enough to pay for reading the weights.
constexpr std::int64_t kStripValues = 32 << 10, kFewestTiles = 6, kMostTiles = 48;

std::int64_t parts(std::int64_t whole, std::int64_t part) {
  return (whole + part - 1) / part;
}

}  // namespace

HWY_EXPORT(PanelWidth);
HWY_EXPORT(Strip);

std::int64_t panel_width() {
  return HWY_DYNAMIC_DISPATCH(PanelWidth)();
}

void multiply(const Product& p) {
  const std::int64_t width = panel_width(), panels = parts(p.columns, width),
                     tiles = parts(p.x.count, kTileRows);
  const std::int64_t strips =
      parts(tiles, std::clamp(kStripValues / (kTileRows * p.inner), kFewestTiles, kMostTiles));
  const auto first_row = [&](std::int64_t strip) {
    return std::min(strip * tiles / strips * kTileRows, p.x.count);
  };
  const auto strip = HWY_DYNAMIC_POINTER(Strip);
  for_each_index(strips * panels, [&](std::int64_t task) {
    strip(p, first_row(task / panels), first_row(task / panels + 1), task % panels * width);
  });
}

}  // namespace blindspot::nn::kernels
#endif
