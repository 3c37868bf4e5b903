#include "metrics/umap.h"

#include <numeric>
#include <opencv2/core.hpp>

#include "core/random.h"

namespace blindspot {
namespace {

constexpr int kNeighbours = 15;  ///< A point is one of its own.
constexpr int kEpochs = 500;
constexpr int kRepulsions = 5;  ///< For each attraction.
/// Two points at the distance d are alike by 1 / (1 + a·d^2b), which these fit to a least distance of 0.1.
constexpr double kA = 1.577, kB = 0.895;
constexpr double kLongestStep = 4;
constexpr double kFirstExtent = 10;

/// The weight of each edge, which is there in both directions.
using Graph = std::map<std::pair<int, int>, double>;

/// exp(-(d - nearest) / σ) of each distance, with the σ at which they add up to log₂ of the neighbours.
std::vector<double> memberships(std::span<const float> distances) {
  const auto apart = std::ranges::upper_bound(distances, 0.0F);
  const double nearest = apart == distances.end() ? 0 : *apart;
  std::vector<double> weights(distances.size());
  double low = std::log(1e-6);
  double high = std::log(1e3);
  while (high - low > 1e-4) {
    const double middle = (low + high) / 2;
    std::ranges::transform(distances, weights.begin(), [&](double distance) {
      return std::exp(-std::max(0.0, distance - nearest) / std::exp(middle));
    });
    (std::reduce(weights.begin(), weights.end()) > std::log2(kNeighbours) ? high : low) = middle;
  }
  return weights;
}

/// The fuzzy union of each point's neighbourhood.
Graph neighbour_graph(const cv::Mat& rows) {
  cv::Mat distances, indices;
  const int count = std::min(kNeighbours, rows.rows);
  cv::batchDistance(rows, rows, distances, CV_32F, indices, cv::NORM_L2, count);
  Graph graph;
  for (int from = 0; from < rows.rows; ++from) {
    const std::vector<double> weights = memberships({distances.ptr<float>(from) + 1, count - 1UL});
    for (int rank = 1; rank < count; ++rank) {
      const int to = indices.at<int>(from, rank);
      double& weight = graph[{from, to}];
      graph[{to, from}] = weight += weights[rank - 1] * (1 - weight);
    }
  }
  return graph;
}

/// The first two principal components keep far groups far, which the forces alone would not.
std::vector<cv::Point2d> first_layout(const cv::Mat& rows, Random& random) {
  cv::Mat plane = cv::PCA(rows, cv::noArray(), cv::PCA::DATA_AS_ROW, 2).project(rows);
  cv::patchNaNs(plane);  // Copies of one image have no such components.
  cv::normalize(plane, plane, 0, kFirstExtent, cv::NORM_MINMAX);
  std::vector<cv::Point2d> points;
  points.reserve(rows.rows);
  for (int i = 0; i < rows.rows; ++i) {
    points.emplace_back(random.normal(plane.at<float>(i, 0), 1e-4),
                        random.normal(plane.at<float>(i, 1), 1e-4));
  }
  return points;
}

cv::Point2d limited(cv::Point2d step) {
  return {std::clamp(step.x, -kLongestStep, kLongestStep), std::clamp(step.y, -kLongestStep, kLongestStep)};
}

// The gradients of log(likeness) and of log(1 - likeness), for a point that lies `away` from another.

cv::Point2d attraction(cv::Point2d away) {
  const double square = away.dot(away) + 1e-12;
  const double power = kA * std::pow(square, kB);
  return limited(away * (-2 * kB * power / (square * (1 + power))));
}

cv::Point2d repulsion(cv::Point2d away) {
  const double square = away.dot(away);
  return limited(away * (2 * kB / ((square + 1e-3) * (1 + kA * std::pow(square, kB)))));
}

}  // namespace

std::vector<Point> umap(std::span<const Embedding> embeddings, std::uint64_t seed) {
  if (embeddings.size() < 3) return std::vector<Point>(embeddings.size());
  cv::Mat rows;
  for (const Embedding& embedding : embeddings) rows.push_back(cv::Mat(embedding).reshape(1, 1));
  const Graph graph = neighbour_graph(rows);
  Random random(seed);
  std::vector<cv::Point2d> points = first_layout(rows, random);

  for (int epoch = 0; epoch < kEpochs; ++epoch) {
    const double rate = 1 - 1.0 * epoch / kEpochs;
    for (const auto& [ends, weight] : graph) {
      // An edge takes its turn in the share of the epochs that its weight gives.
      if (static_cast<int>((epoch + 1) * weight) == static_cast<int>(epoch * weight)) continue;
      cv::Point2d& point = points[ends.first];
      const cv::Point2d pull = rate * attraction(point - points[ends.second]);
      point += pull;
      points[ends.second] -= pull;
      for (int i = 0; i < kRepulsions; ++i) point += rate * repulsion(point - random.pick(points));
    }
  }
  std::vector<Point> places(points.size());
  std::ranges::transform(points, places.begin(), [](cv::Point2d point) { return Point{point.x, point.y}; });
  return places;
}

}  // namespace blindspot
