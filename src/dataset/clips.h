#pragma once

#include "dataset/likeness.h"

namespace blindspot {

/// The places of one source image's samples: several where Roboflow made augmented copies of it.
using Frame = std::vector<std::size_t>;

/// Neighbouring frames of a video, in order. A photo is a clip of one frame.
using Clip = std::vector<Frame>;

/// Sorts samples into clips. Names that differ only in their numbers suggest frames, and pixels decide.
std::vector<Clip> find_clips(std::span<const Sample* const> samples, std::span<const Fingerprint> prints);

/// A clip cut into `count` runs of about equal length: at least one, and none empty.
std::vector<Clip> runs_of(const Clip& clip, std::size_t count);

}  // namespace blindspot
