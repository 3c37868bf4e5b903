#pragma once

namespace blindspot {

/// A detector that looks at images with a longer side than this trains on windows of them, and predicts in
/// tiles.
inline constexpr int kTileSide = 1280;

/// The longest side at which a detector may look at an image.
inline constexpr int kMaxDetectorSize = 8192;

}  // namespace blindspot
