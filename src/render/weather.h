#pragma once

#include "render/stage.h"

namespace blindspot {

/// Darker, glossy ground that mirrors the sky and the objects on it. Comes before a change of light.
void wet_ground(Stage& stage, double amount);
/// Snow lying on the ground. Comes before a change of light.
void whiten_ground(Stage& stage, double amount);

/// Haze that thickens with distance, as bright as the scene's light makes it.
void add_fog(Stage& stage, double amount);
/// Mist, spray, streaks and drops on the lens.
void add_rain(Stage& stage, double amount);
/// Mist and falling flakes.
void add_snow(Stage& stage, double amount);

}  // namespace blindspot
