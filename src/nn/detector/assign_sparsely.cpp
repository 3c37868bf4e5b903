#include <algorithm>

#include "nn/detector/assign.h"
#include "nn/parallel.h"

namespace blindspot::nn {
namespace {

struct Fit {
  int anchor = 0;
  int target = -1;
  float overlap = 0;
  float alignment = 0;
};

using Rows = torch::TensorAccessor<float, 2>;

/// What one image's labels get.
struct Claimed {
  std::vector<Fit> fits;
  std::vector<int> ignored;
};

Corners<float> corners_in(const Rows& rows, int row) {
  return {rows[row][0], rows[row][1], rows[row][2], rows[row][3]};
}

template <typename Visit>
void for_anchors_within(const Corners<float>& box, const std::vector<Grid>& grids, Visit visit) {
  int first = 0;
  for (const Grid& grid : grids) {
    const auto after = [&](float edge) {
      return std::max<int>(0, std::floor(edge / grid.stride - 0.5F) + 1);
    };
    const auto until = [&](float edge, int count) {
      return std::min<int>(count, std::ceil(edge / grid.stride - 0.5F));
    };
    const int left = after(box[0]), right = until(box[2], grid.columns);
    for (int row = after(box[1]), bottom = until(box[3], grid.rows); row < bottom; ++row) {
      for (int column = left; column < right; ++column) visit(first + row * grid.columns + column);
    }
    first += grid.rows * grid.columns;
  }
}

Corners<float> reach_of(Corners<float> box) {
  for (const int axis : {0, 1}) {
    const float missing = std::max(0.F, kMinReach - (box[axis + 2] - box[axis]));
    box[axis] -= missing / 2;
    box[axis + 2] += missing / 2;
  }
  return box;
}

/// Scales each label's alignments so that the best equals its best overlap.
void to_qualities(std::vector<Fit>& fits, std::size_t targets) {
  std::vector<Fit> best(targets);
  for (const Fit& fit : fits) {
    best[fit.target].overlap = std::max(best[fit.target].overlap, fit.overlap);
    best[fit.target].alignment = std::max(best[fit.target].alignment, fit.alignment);
  }
  for (Fit& fit : fits)
    fit.alignment = fit.alignment * best[fit.target].overlap / (best[fit.target].alignment + 1e-9F);
}

Claimed claim(const Rows& boxes, const Rows& logits, const std::vector<Grid>& grids, const Rows& targets) {
  struct Anchor {
    int claims = 0;
    Fit claimed, closest;
    bool ignored = false;
  };
  std::vector<Anchor> anchors(boxes.size(0));

  std::vector<Fit> fits;
  for (int t = 0; t < targets.size(0) && targets[t][4] != kNoTarget; ++t) {
    const Corners<float> box = corners_in(targets, t);
    const int label = targets[t][4];
    if (label == kIgnored) {
      for_anchors_within(reach_of(box), grids, [&](int a) { anchors[a].ignored = true; });
      continue;
    }
    fits.clear();
    for_anchors_within(reach_of(box), grids, [&](int a) {
      const float overlap = complete_iou(box, corners_in(boxes, a));
      if (!(overlap > 0)) return;
      const float score = 1 / (1 + std::exp(-logits[a][label]));
      fits.emplace_back(a, t, overlap, std::sqrt(score) * std::pow(overlap, 6.F));
      if (overlap > anchors[a].closest.overlap) anchors[a].closest = fits.back();
    });
    const auto last = fits.begin() + std::min(kClaimsPerLabel, std::ssize(fits));
    std::ranges::nth_element(fits, last, std::greater(), &Fit::alignment);
    for (const Fit& fit : std::span(fits.begin(), last)) {
      ++anchors[fit.anchor].claims;
      anchors[fit.anchor].claimed = fit;
    }
  }

  Claimed claimed;
  for (int a = 0; a < std::ssize(anchors); ++a) {
    const Anchor& anchor = anchors[a];
    if (anchor.claims > 0) {
      claimed.fits.push_back(anchor.claims > 1 ? anchor.closest : anchor.claimed);
    } else if (anchor.ignored) {
      claimed.ignored.push_back(a);
    }
  }
  to_qualities(claimed.fits, targets.size(0));
  return claimed;
}

}  // namespace

Assignment assign_sparsely(const Tensor& boxes, const Tensor& logits, const std::vector<Grid>& grids,
                           const Tensor& targets) {
  const auto box_of = boxes.accessor<float, 3>(), logit_of = logits.accessor<float, 3>();
  const auto target_of = targets.accessor<float, 3>();
  std::vector<Claimed> images(boxes.size(0));
  for_each_index(std::ssize(images),
                 [&](std::int64_t i) { images[i] = claim(box_of[i], logit_of[i], grids, target_of[i]); });

  std::vector<std::int64_t> indices;
  std::vector<float> qualities;
  const Tensor counted = torch::ones(logits.sizes().slice(0, 2));
  auto counts = counted.accessor<float, 2>();
  for (std::int64_t image = 0; image < std::ssize(images); ++image) {
    for (const int anchor : images[image].ignored) counts[image][anchor] = 0;
    for (const Fit& fit : images[image].fits) {
      indices.insert(indices.end(), {image, fit.anchor, fit.target});
      qualities.push_back(fit.alignment);
    }
  }
  const std::vector<Tensor> index = torch::tensor(indices).view({std::ssize(qualities), 3}).unbind(1);
  const Tensor matched = targets.index({index[0], index[2]});
  return {.images = index[0],
          .anchors = index[1],
          .labels = matched.select(1, 4).to(torch::kInt64),
          .boxes = matched.narrow(1, 0, 4),
          .qualities = torch::tensor(qualities),
          .counted = counted};
}

}  // namespace blindspot::nn
