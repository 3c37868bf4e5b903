#pragma once

#include <vector>

#include "dataset/box.h"

namespace blindspot {

/// Non-maximum suppression within each class: the best boxes, best first, that overlap no better one much.
std::vector<Detection> suppress(std::vector<Detection> candidates);

}  // namespace blindspot
