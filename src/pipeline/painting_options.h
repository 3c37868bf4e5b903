#pragma once

#include "pipeline/labeller_options.h"
#include "roles/painter.h"

namespace blindspot {

/// The generator that is no painter.
inline constexpr std::string_view kRenderName = "render";

enum class PaintFrom {
  source,  ///< An edit of the real image, whose boxes stay where they are found again.
  text,    ///< From its caption alone, as in ATES.
};

/// How a painter makes a run's candidates, and who labels them.
struct PaintingOptions {
  PainterOptions painter{.model = std::string(kRenderName)};
  PaintFrom from = PaintFrom::source;
  double strength = 0.6;
  std::optional<int> size;  ///< The long side.
  std::string negative;
  /// Its model may also be a shape for the run to train, such as resnet50; if empty, the run's own.
  LabellerOptions labeller{.model = ""};

  bool is_on() const { return painter.model != kRenderName; }
};

}  // namespace blindspot
