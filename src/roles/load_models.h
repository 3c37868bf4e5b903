#pragma once

#include "roles/models.h"

namespace blindspot {

/// Loads libtorch and the models, which takes a good part of a second.
std::unique_ptr<Models> load_models(const Compute& compute);

}  // namespace blindspot
