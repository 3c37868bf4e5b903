#include "nn/detector/assign.h"

#include <algorithm>

namespace blindspot::nn {
namespace {

constexpr std::size_t kClaimsPerLabel = 10;
/// A label reaches anchors as if each side were at least this long, so that tiny ones get some too.
constexpr float kMinReach = 16;

struct Fit {
  int anchor = 0;
  int target = -1;
  float overlap = 0;
  float alignment = 0;
};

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
std::vector<Match> to_matches(const std::vector<Fit>& fits, std::span<const Target> targets) {
  std::vector<Fit> best(targets.size());
  for (const Fit& fit : fits) {
    best[fit.target].overlap = std::max(best[fit.target].overlap, fit.overlap);
    best[fit.target].alignment = std::max(best[fit.target].alignment, fit.alignment);
  }
  std::vector<Match> matches;
  matches.reserve(fits.size());
  for (const Fit& fit : fits) {
    const Fit& top = best[fit.target];
    matches.emplace_back(fit.anchor, &targets[fit.target],
                         fit.alignment * top.overlap / (top.alignment + 1e-9F));
  }
  return matches;
}

}  // namespace

Assignment assign(const Tensor& boxes, const Tensor& logits, const std::vector<Grid>& grids,
                  std::span<const Target> targets) {
  const auto box_of = boxes.accessor<float, 2>();
  const auto logit_of = logits.accessor<float, 2>();
  struct Anchor {
    int claims = 0;
    Fit claimed, closest;
    bool ignored = false;
  };
  std::vector<Anchor> anchors(boxes.size(0));

  std::vector<Fit> fits;
  for (int t = 0; t < std::ssize(targets); ++t) {
    const Target& target = targets[t];
    if (target.ignore) {
      for_anchors_within(reach_of(target.box), grids, [&](int a) { anchors[a].ignored = true; });
      continue;
    }
    fits.clear();
    for_anchors_within(reach_of(target.box), grids, [&](int a) {
      const float overlap =
          complete_iou(target.box, {box_of[a][0], box_of[a][1], box_of[a][2], box_of[a][3]});
      if (!(overlap > 0)) return;
      const float score = 1 / (1 + std::exp(-logit_of[a][target.label]));
      fits.emplace_back(a, t, overlap, std::sqrt(score) * std::pow(overlap, 6.F));
      if (overlap > anchors[a].closest.overlap) anchors[a].closest = fits.back();
    });
    const auto last = fits.begin() + std::min(kClaimsPerLabel, fits.size());
    std::ranges::nth_element(fits, last, std::greater(), &Fit::alignment);
    for (const Fit& fit : std::span(fits.begin(), last)) {
      ++anchors[fit.anchor].claims;
      anchors[fit.anchor].claimed = fit;
    }
  }

  Assignment assignment;
  fits.clear();
  for (int a = 0; a < std::ssize(anchors); ++a) {
    const Anchor& anchor = anchors[a];
    if (anchor.claims > 0) {
      fits.push_back(anchor.claims > 1 ? anchor.closest : anchor.claimed);
    } else if (anchor.ignored) {
      assignment.ignored.push_back(a);
    }
  }
  assignment.matches = to_matches(fits, targets);
  return assignment;
}

}  // namespace blindspot::nn
