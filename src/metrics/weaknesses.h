#pragma once

#include "metrics/bootstrap.h"
#include "metrics/embedding.h"
#include "metrics/look.h"

namespace blindspot {

enum class WeaknessKind { tag, look, category, size, place, crowding, overlap, cluster };

const char* to_string(WeaknessKind kind);
/// Whether such a slice holds whole images, and not some objects in each.
bool is_of_images(WeaknessKind kind);

/// One name for a slice of the data.
struct Trait {
  WeaknessKind kind = WeaknessKind::tag;
  /// A tag's value; a class's name; "dark", "hazy", "blurred", "noisy" or "glaring"; "small", "medium" or
  /// "large"; "top", "bottom", "left", "right" or "centre"; "crowded"; "overlapping"; the name of a cluster's
  /// most typical image.
  std::string value;
  std::string column;  ///< Of a tag. Of a cluster, how many were sought with it.

  bool operator==(const Trait&) const = default;
};

/// A slice of the data on which a detector does worse than on the rest.
struct Weakness {
  WeaknessKind kind = WeaknessKind::tag;  ///< With `value`, the first of `traits`.
  std::string value;
  /// Every slice that holds nearly these images: tags first, then looks. After a cluster, what marks it out.
  std::vector<Trait> traits;
  std::string words;                ///< For people: "dark, hazy images".
  std::vector<std::size_t> images;  ///< Indices of samples.
  std::size_t objects = 0;
  double ap_inside = 0;
  double ap_rest = 0;
  /// The slice's share of all objects times its shortfall in AP: what closing the gap is worth. Above 0.
  Interval at_stake;
  /// The gap is beyond chance, even allowing for the number of slices that were tried.
  bool significant = false;
  double p_value = 1;  ///< Of the gap alone. 1 if its objects lie in one block of frames.
};

/// Any may be empty. Without `samples`, no image is grouped by its look.
struct Looks {
  std::span<const Look> samples;
  std::span<const Look> training;
  std::span<const Embedding> embeddings{};  ///< Of the samples. Those with an empty one join no cluster.
};

/// Significant tags and looks, significant clusters, the other significant weaknesses, and then the rest:
/// each by the AP at stake. Groups of images lead because their gap is the data's to close, while small or
/// overlapping objects are harder for any detector. The images of a significant group are set aside before
/// the next is sought, so that one cause is neither counted twice nor hides another. Clusters are sought
/// last, so they change no other finding.
std::vector<Weakness> find_weaknesses(std::span<const Sample> samples, const Predictions& predictions,
                                      std::span<const std::string> classes, const Looks& looks, Blocks blocks,
                                      std::uint64_t seed);

void to_json(Json& json, const Weakness& weakness);

}  // namespace blindspot
