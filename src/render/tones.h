#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core.hpp>

namespace blindspot {

/// An image's exposure and colour cast: evenly spaced quantiles of its blue, green and red.
using Tones = std::array<std::array<std::uint8_t, 33>, 3>;

Tones tones_of(const cv::Mat3b& pixels);

/// Moves the pixels `amount` of the way to the `wanted` tones, by a rising curve for each channel. Unless it
/// `may_recolour`, all channels share green's.
void match_tones(cv::Mat& pixels, const Tones& wanted, double amount, bool may_recolour);

}  // namespace blindspot
