#pragma once

#include <cstdint>

namespace blindspot::nn::kernels {

/// y = softmax(scale · queries · keysᵀ) · values, for one head.
struct Head {
  std::int64_t queries, keys;
  std::int64_t width, value_width;
  const float* query_rows;
  std::int64_t query_step;    ///< From one row to the next.
  const float* key_panels;    ///< Of keysᵀ, as a `Product` takes its weights.
  const float* value_panels;  ///< Likewise.
  float scale;                ///< Above zero.
  float* y;
  std::int64_t y_step;
};

/// The scores of so many queries stay in the cache.
inline constexpr std::int64_t kQueriesAtOnce = 48;

/// Works out the rows from `first`, at most `kQueriesAtOnce` of them.
void attend(const Head& head, std::int64_t first);

}  // namespace blindspot::nn::kernels
