#pragma once

namespace blindspot {

/// Loads one of our own libraries, which lie beside the executable, and returns its function `entry`.
/// What takes long to load lives in such a library, so that other commands start without it.
void* load_module(const char* file, const char* entry);

}  // namespace blindspot
