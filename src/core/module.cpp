#include "core/module.h"

#include <dlfcn.h>

#include "core/error.h"

namespace blindspot {

void* load_module(const char* file, const char* entry) {
  void* library = dlopen(file, RTLD_LAZY);
  void* function = library != nullptr ? dlsym(library, entry) : nullptr;
  if (function == nullptr) throw Error("cannot load {}: {}", file, dlerror());
  return function;
}

}  // namespace blindspot
