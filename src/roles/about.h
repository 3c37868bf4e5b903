#pragma once

#include <string>

namespace blindspot {

struct AboutModels {
  std::string device;     ///< The one that `--device auto` takes.
  std::string libraries;  ///< With their versions.
};

}  // namespace blindspot

/// An entry point of the models' library.
extern "C" void blindspot_about_models(blindspot::AboutModels& about);
