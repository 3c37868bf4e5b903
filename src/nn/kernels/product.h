#pragma once

#include <cstdint>

namespace blindspot::nn::kernels {

/// y = relu?(x · weights + bias + residual), for weights that were laid out once for many products.
struct Product {
  std::int64_t rows;
  std::int64_t inner;
  std::int64_t columns;
  const float* x;         ///< [rows, inner]
  const float* panels;    ///< [panels, inner, panel_width()]: the weights' columns, filled up with zeros.
  const float* bias;      ///< [panels × panel_width()]
  const float* residual;  ///< [rows, columns], or null.
  bool relu;
  float* y;  ///< [rows, columns]
};

/// Their sums with a panel fill 12 of AVX2's 16 registers.
inline constexpr int kTileRows = 6;

/// Two vectors of this processor.
std::int64_t panel_width();

/// A row's result depends neither on the other rows nor on the number of threads.
void multiply(const Product& product);

}  // namespace blindspot::nn::kernels
