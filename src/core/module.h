#pragma once

namespace blindspot {

/// Loads one of our own libraries, which lie beside the executable, and returns its function `entry`.
/// What takes long to load lives in such a library, so that other commands start without it.
void* load_module(const char* file, const char* entry);

/// The same, for an entry of the type `Function`.
template <typename Function>
Function* load_function(const char* file, const char* entry) {
  return reinterpret_cast<Function*>(load_module(file, entry));
}

}  // namespace blindspot
