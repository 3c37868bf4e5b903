#pragma once

#include <vector>

#include "render/stage.h"

namespace blindspot {

/// The lamps of a scene and what they light. Colours are multiples of a display's white, but for `pools`.
struct Lighting {
  std::vector<Blob> faces;  ///< The lamps themselves.
  std::vector<Blob> halos;  ///< Their bloom in the lens and their streaks on the ground.
  std::vector<Blob> haze;   ///< Their wide glow in the air.
  std::vector<Blob> pools;  ///< Where their light falls, in multiples of the scene's mean illumination.
};

/// Lights the objects whose class has lamps. `power` is about 1 at night.
void add_object_lamps(Lighting& lighting, const Stage& stage, double power);

/// Street lamps of one colour, and the windows, signs and distant traffic that a detector must learn to pass
/// over.
void add_street_lamps(Lighting& lighting, const Stage& stage, const Colour& colour);

/// Draws the faces and halos.
void draw_lamps(Stage& stage, const Lighting& lighting);

}  // namespace blindspot
