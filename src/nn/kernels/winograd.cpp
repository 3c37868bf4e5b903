#include "nn/kernels/winograd.h"

#include <ATen/Parallel.h>

#include <array>
#include <utility>

#include "nn/kernels/targets.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/kernels/winograd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace blindspot::nn::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 8>;
using Vector = hn::Vec<Tag>;

/// Each has the matrix that takes one side of its block to six values, and how far the block starts before
/// its tile.
struct Input {
  static constexpr int kSide = 6, kMargin = 1;
  static constexpr float kMatrix[6][6] = {{4, 0, -5, 0, 1, 0},  {0, -4, -4, 1, 1, 0}, {0, 4, -4, -1, 1, 0},
                                          {0, -2, -1, 2, 1, 0}, {0, 2, -1, -2, 1, 0}, {0, 4, 0, -5, 0, 1}};
};
struct Filter {
  static constexpr int kSide = 3, kMargin = 0;
  static constexpr float kMatrix[6][3] = {{1.F / 4, 0, 0},
                                          {-1.F / 6, -1.F / 6, -1.F / 6},
                                          {-1.F / 6, 1.F / 6, -1.F / 6},
                                          {1.F / 24, 1.F / 12, 1.F / 6},
                                          {1.F / 24, -1.F / 12, 1.F / 6},
                                          {0, 0, 1}};
};
struct Output {
  static constexpr int kSide = 4, kMargin = 0;
  static constexpr float kMatrix[6][4] = {{1, 0, 0, 0}, {1, 1, 1, 1},   {1, -1, 1, -1},
                                          {1, 2, 4, 8}, {1, -2, 4, -8}, {0, 0, 0, 1}};
};

/// to = K from, or Kᵀ from. Unrolled, so that the compiler drops the zeros.
template <typename Block, bool kTransposed, int kFrom, int kTo>
HWY_INLINE void multiply(const Vector (&from)[kFrom], Vector (&to)[kTo]) {
#pragma GCC unroll 8
  for (int i = 0; i < kTo; ++i) {
    bool started = false;
#pragma GCC unroll 8
    for (int j = 0; j < kFrom; ++j) {
      const float factor = kTransposed ? Block::kMatrix[j][i] : Block::kMatrix[i][j];
      if (factor == 0) continue;
      const Vector scale = hn::Set(Tag(), factor);
      to[i] = started ? hn::MulAdd(scale, from[j], to[i]) : hn::Mul(scale, from[j]);
      started = true;
    }
  }
}

/// Transforms one block along both of its axes, for all channels. `from` and `to` point at its cells.
template <typename Block, bool kTransposed, int kFrom, int kTo>
HWY_INLINE void transform(float* const (&from)[kFrom][kFrom], float* const (&to)[kTo][kTo],
                          std::int64_t channels) {
  // Blocks of an input overlap, so their gradients add up.
  constexpr bool kAdds = kTransposed && Block::kMargin > 0;
  for (std::int64_t c = 0; c < channels; c += hn::Lanes(Tag())) {
    Vector half[kTo][kFrom];
    Vector line[kFrom];
    Vector result[kTo];
#pragma GCC unroll 8
    for (int x = 0; x < kFrom; ++x) {
#pragma GCC unroll 8
      for (int y = 0; y < kFrom; ++y) line[y] = hn::LoadU(Tag(), from[y][x] + c);
      multiply<Block, kTransposed>(line, result);
#pragma GCC unroll 8
      for (int y = 0; y < kTo; ++y) half[y][x] = result[y];
    }
#pragma GCC unroll 8
    for (int y = 0; y < kTo; ++y) {
      multiply<Block, kTransposed>(half[y], result);
#pragma GCC unroll 8
      for (int x = 0; x < kTo; ++x) {
        float* const cell = to[y][x] + c;
        hn::StoreU(kAdds ? hn::Add(result[x], hn::LoadU(Tag(), cell)) : result[x], Tag(), cell);
      }
    }
  }
}

/// Transforms one row of tiles. Cells outside the map are `outside`: zeros to read, or a place to write to.
template <typename Block, bool kTransposed>
void transform_row(const Tiling& t, std::int64_t row, float* outside) {
  const std::int64_t across = tiles_along(t.width);
  const std::int64_t down = tiles_along(t.height);
  float* const map = t.maps + row / down * t.height * t.width * t.channels;
  for (std::int64_t column = 0; column < across; ++column) {
    float* cells[Block::kSide][Block::kSide];
    for (int i = 0; i < Block::kSide; ++i) {
      for (int j = 0; j < Block::kSide; ++j) {
        const std::int64_t y = row % down * 4 + i - Block::kMargin;
        const std::int64_t x = column * 4 + j - Block::kMargin;
        const bool inside = y >= 0 && y < t.height && x >= 0 && x < t.width;
        cells[i][j] = inside ? map + (y * t.width + x) * t.channels : outside;
      }
    }
    float* planes[6][6];
    float* const tile = t.planes + (row * across + column) * t.tile_stride;
    for (int plane = 0; plane < kPlanes; ++plane)
      planes[plane / 6][plane % 6] = tile + plane * t.plane_stride;

    if constexpr (kTransposed) {
      transform<Block, true>(planes, cells, t.channels);
    } else {
      transform<Block, false>(cells, planes, t.channels);
    }
  }
}

template <bool kTransposed>
void transform_row_of(Operand operand, const Tiling& tiling, std::int64_t row, float* outside) {
  if (operand == Operand::input) transform_row<Input, kTransposed>(tiling, row, outside);
  if (operand == Operand::filter) transform_row<Filter, kTransposed>(tiling, row, outside);
  if (operand == Operand::output) transform_row<Output, kTransposed>(tiling, row, outside);
}

}  // namespace

void SpreadRow(Operand operand, const Tiling& tiling, std::int64_t row, float* outside) {
  transform_row_of<false>(operand, tiling, row, outside);
}

void CollectRow(Operand operand, const Tiling& tiling, std::int64_t row, float* outside) {
  transform_row_of<true>(operand, tiling, row, outside);
}

}  // namespace blindspot::nn::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace blindspot::nn::kernels {

HWY_EXPORT(SpreadRow);
HWY_EXPORT(CollectRow);

void spread(Operand operand, const Tiling& tiling) {
  at::parallel_for(0, tiling.count * tiles_along(tiling.height), 1,
                   [&](std::int64_t begin, std::int64_t end) {
                     std::vector<float> zeros(tiling.channels);
                     for (std::int64_t row = begin; row < end; ++row) {
                       HWY_DYNAMIC_DISPATCH(SpreadRow)(operand, tiling, row, zeros.data());
                     }
                   });
}

void collect(Operand operand, const Tiling& tiling) {
  // Where rows of tiles add into each other, one thread takes a whole map.
  const bool adds = operand == Operand::input;
  const std::int64_t down = tiles_along(tiling.height);
  const std::int64_t rows_a_job = adds ? down : 1;
  const std::int64_t map_size = tiling.height * tiling.width * tiling.channels;
  at::parallel_for(0, tiling.count * down / rows_a_job, 1, [&](std::int64_t begin, std::int64_t end) {
    std::vector<float> discarded(tiling.channels);
    for (std::int64_t job = begin; job < end; ++job) {
      if (adds) std::fill_n(tiling.maps + job * map_size, map_size, 0.F);
      for (std::int64_t row = job * rows_a_job; row < (job + 1) * rows_a_job; ++row) {
        HWY_DYNAMIC_DISPATCH(CollectRow)(operand, tiling, row, discarded.data());
      }
    }
  });
}

}  // namespace blindspot::nn::kernels
#endif
