#include "metrics/clusters.h"

#include <opencv2/core.hpp>

namespace blindspot {
namespace {

constexpr std::size_t kMostClusters = 16;
constexpr std::size_t kLeastMeanSize = 12;
/// A trait marks a group if this share of the group has it, and this much less of the rest.
constexpr double kMarkedShare = 0.6;
constexpr double kMarkedLead = 0.25;

std::vector<ImageSlice> k_means(std::span<const Sample> samples, const cv::Mat& rows,
                                std::span<const std::size_t> pool, int count) {
  std::vector<int> labels;
  cv::Mat centres;
  cv::setRNGSeed(count);
  cv::kmeans(rows, count, labels, {cv::TermCriteria::MAX_ITER, 30, 0}, 3, cv::KMEANS_PP_CENTERS, centres);

  std::vector<ImageSlice> clusters(count, {{WeaknessKind::cluster}});
  std::vector nearest(count, std::numeric_limits<double>::infinity());
  for (int row = 0; row < rows.rows; ++row) {
    const int label = labels[row];
    clusters[label].images.push_back(pool[row]);
    if (const double distance = cv::norm(rows.row(row), centres.row(label)); distance < nearest[label]) {
      nearest[label] = distance;
      clusters[label].trait.value = samples[pool[row]].name;
    }
  }
  // Clusters of two sizes may have one typical image, and must still be told apart.
  for (ImageSlice& cluster : clusters) cluster.trait.column = std::to_string(count);
  return clusters;
}

double share_of_objects(std::span<const std::size_t> images, std::span<const Sample> samples, auto has) {
  double count = 0;
  double total = 0;
  for (const std::size_t image : images) {
    for (const Object& object : samples[image].objects) {
      total += !object.ignore;
      count += !object.ignore && has(image, object);
    }
  }
  return count / std::max(total, 1.0);
}

}  // namespace

std::vector<ImageSlice> find_clusters(std::span<const Sample> samples, std::span<const Embedding> embeddings,
                                      std::span<const std::size_t> pool) {
  cv::Mat rows;
  for (const std::size_t image : pool) rows.push_back(cv::Mat(embeddings[image]).reshape(1, 1));
  std::vector<ImageSlice> clusters;
  for (std::size_t count = 2; count <= std::min(kMostClusters, pool.size() / kLeastMeanSize); count *= 2) {
    for (ImageSlice& cluster : k_means(samples, rows, pool, count)) {
      if (!std::ranges::contains(clusters, cluster.images, &ImageSlice::images))
        clusters.push_back(std::move(cluster));
    }
  }
  return clusters;
}

std::vector<Trait> marks_of(std::span<const std::size_t> group, std::span<const std::size_t> rest,
                            std::span<const Sample> samples, std::span<const std::string> classes,
                            const Looks& looks) {
  std::vector<Trait> marks;
  const auto consider = [&](const Trait& trait, auto share_of) {
    const double share = share_of(group);
    if (share >= kMarkedShare && share - share_of(rest) >= kMarkedLead &&
        !std::ranges::contains(marks, trait))
      marks.push_back(trait);
  };
  for (const ImageSlice& slice : slice_images(samples, looks)) {
    consider(slice.trait, [&](std::span<const std::size_t> images) {
      const auto within = [&](std::size_t image) { return std::ranges::binary_search(slice.images, image); };
      return 1.0 * std::ranges::count_if(images, within) / images.size();
    });
  }
  const auto consider_objects = [&](const Trait& trait, auto has) {
    consider(trait,
             [&](std::span<const std::size_t> images) { return share_of_objects(images, samples, has); });
  };
  for (int label = 0; label < std::ssize(classes); ++label) {
    consider_objects({WeaknessKind::category, classes[label]},
                     [&](std::size_t, const Object& object) { return object.label == label; });
  }
  for (const BoxSlice& slice : slice_boxes(samples)) {
    consider_objects(slice.trait, [&](std::size_t image, const Object& object) {
      return slice.scope(image, object.box, object.area.value_or(object.box.area()));
    });
  }
  return marks;
}

}  // namespace blindspot
