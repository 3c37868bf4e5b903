#pragma once

#include <future>

#include "nn/weights.h"

namespace blindspot::nn {

/// Data-parallel training: sums gradients over the team's ranks, in buckets that set out while the backward
/// pass goes on. For a team of one it does nothing but that pass.
class GradientSum {
 public:
  explicit GradientSum(std::vector<Tensor> parameters);
  ~GradientSum();
  GradientSum(const GradientSum&) = delete;
  GradientSum& operator=(const GradientSum&) = delete;

  /// A step's last backward pass, after which every rank has the sum of all ranks' gradients. A rank with no
  /// part in the step passes a constant. If the pass fails, the step may be taken again.
  void backward(const Tensor& loss);

 private:
  struct Hook;
  struct Bucket {
    std::vector<std::size_t> members;
    std::size_t awaited = 0;
    Tensor sum;
  };

  void arrived(std::size_t parameter);
  void fill_buckets();
  void send_next();
  void collect();

  std::vector<Tensor> parameters_;
  bool shared_;
  bool listening_ = false;
  /// The first pass shows the order in which gradients come, and so only the later ones are overlapped.
  std::vector<std::size_t> arrivals_;
  std::vector<Bucket> buckets_;
  std::vector<std::size_t> bucket_of_;
  std::size_t sent_ = 0;
  std::future<void> summing_;
};

}  // namespace blindspot::nn
