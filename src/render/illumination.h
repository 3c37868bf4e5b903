#pragma once

#include "render/stage.h"

namespace blindspot {

/// Outdoors: a dark sky, pools of lamplight, haze, and lamps on what has them. Elsewhere, dim and uneven
/// light.
void make_night(Stage& stage, double amount);
void make_dusk(Stage& stage, double amount);
/// A bright source in or near the picture, with its veil, rays and ghosts.
void add_glare(Stage& stage, double amount);
/// Mild changes of white balance, saturation, exposure, contrast and evenness of light.
void add_tint(Stage& stage, double amount);

}  // namespace blindspot
