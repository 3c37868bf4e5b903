#pragma once

#include "core/error.h"

namespace blindspot {

/// What reading a dataset throws if its images have no labels at all, as against faulty ones.
class NoLabels : public Error {
 public:
  using Error::Error;
};

}  // namespace blindspot
