#pragma once

#include "dataset/formats/draft.h"

namespace blindspot {

/// Holds a draft against its images' headers. Afterwards every entry has the size of its upright picture, and
/// boxes in its pixels that are inside it, not empty and not repeated. Entries whose image is broken or
/// missing are dropped, unless all are missing: labels alone can still be checked and converted.
void settle(Draft& draft, Progress& progress);

}  // namespace blindspot
