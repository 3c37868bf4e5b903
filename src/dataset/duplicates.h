#pragma once

#include "dataset/likeness.h"

namespace blindspot {

/// For each sample, the place of the first that it duplicates, or its own. Takes time n log n.
///
/// Two frames of a fixed camera can be more alike than two shots of one subject, so no threshold tells
/// duplicates from the rest. Images are duplicates if they are
///   - the same bytes;
///   - a copy, resized, compressed again or brightened: no spot differs, even at close range; or
///   - a second shot: much alike, of a scene that hardly any other image shows.
std::vector<std::size_t> find_duplicates(std::span<const Sample* const> samples,
                                         std::span<const Fingerprint> prints, Progress& progress);

}  // namespace blindspot
