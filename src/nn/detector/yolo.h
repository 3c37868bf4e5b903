#pragma once

#include <string>

#include "nn/detector/body.h"

namespace blindspot::nn {

/// Whether `name` is yolov8 or yolo11, followed by n, s, m or l.
bool is_yolo_shape(const std::string& name);

/// The backbone and neck of a YOLO shape. Layers are numbered as in its published table.
Body yolo_body(const Scope& scope, const std::string& name);

Towers yolo_towers(const Scope& scope, const std::string& name, const Body& body, int level,
                   std::int64_t classes);

}  // namespace blindspot::nn
