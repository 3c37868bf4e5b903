#pragma once

#include "core/random.h"
#include "dataset/image.h"

namespace blindspot {

/// Covers a part of some objects with posts, rails and patches of the picture's own background. Their boxes
/// stay whole; a neighbour that ends up mostly covered becomes an ignore region. `amount` runs from 0 to 1.
void hide_objects(Picture& picture, double amount, Random& random);

}  // namespace blindspot
