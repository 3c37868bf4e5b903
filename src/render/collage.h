#pragma once

#include "render/staging.h"
#include "roles/generator.h"

// Outpainting with no weights. Both make a picture whose longer side is `side` pixels, and name `photo` last
// among its donors.

namespace blindspot {

/// The photo with its own objects erased, and the wishes standing in it. If the first has no room, none does.
Generated collage(const Compositor& compositor, const Sample& photo, std::span<const Wish> wishes, int side,
                  Random& random);

/// The control: the photo as it is, with the wishes pasted anywhere, at half to all of their size.
Generated copy_paste(const Compositor& compositor, const Sample& photo, std::span<const Wish> wishes,
                     int side, Random& random);

}  // namespace blindspot
