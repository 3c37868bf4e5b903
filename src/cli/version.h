#pragma once

#include <string>

namespace blindspot {

/// The device and the libraries, in two lines. It loads libtorch to ask.
std::string describe_build();

}  // namespace blindspot
