#pragma once

#include <cstdint>

#include "nn/kernels/activation.h"

namespace blindspot::nn::kernels {

/// The left factor of a product. A row may lie in several runs, as the cells under a filter do.
struct Rows {
  std::int64_t count;
  const float* values;
  std::int64_t row_step;                 ///< From the start of one row to that of the next,
  const std::int64_t* starts = nullptr;  ///< unless this has the start of each.
  std::int64_t runs = 1;
  std::int64_t run_step = 0;  ///< From the start of one run to that of the next.
};

/// y = activation(x · weights + bias + residual), for weights that were laid out once for many products.
struct Product {
  Rows x;
  std::int64_t inner;
  std::int64_t columns;
  const float* panels;  ///< [panels, inner, panel_width()]: the weights' columns, filled up with zeros.
  float* y;             ///< [rows, columns]
  const float* bias = nullptr;      ///< [panels × panel_width()]
  const float* residual = nullptr;  ///< [rows, columns]
  Activation activation = Activation::none;
};

/// Their sums with a panel fill 12 of AVX2's 16 registers.
inline constexpr int kTileRows = 6;

/// Two vectors of this processor.
std::int64_t panel_width();

/// A row's result depends neither on the other rows nor on the number of threads.
void multiply(const Product& product);

}  // namespace blindspot::nn::kernels
