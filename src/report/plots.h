#pragma once

#include "report/analyses.h"
#include "report/page.h"

namespace blindspot {

/// A histogram of edge-ness and of each gate score, with the rejected candidates set apart.
Block score_histograms(std::span<const Candidate> candidates);

/// Real images in grey, and synthetic ones coloured by how densely they lie.
Block map_chart(std::span<const MapPoint> points);

}  // namespace blindspot
