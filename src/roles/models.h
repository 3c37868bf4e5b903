#pragma once

#include <memory>
#include <string>

#include "roles/detector.h"
#include "roles/rephraser.h"
#include "roles/trainer.h"

namespace blindspot {

struct Compute {
  std::string device = "auto";  ///< auto, cpu, cuda or cuda:N.
  int threads = 0;              ///< 0 for all.
};

/// Fills the roles that need libtorch. The one implementation is a library that is loaded on demand.
class Models {
 public:
  virtual ~Models() = default;

  virtual std::unique_ptr<Detector> detector(const fs::path& file) = 0;
  virtual std::unique_ptr<Trainer> trainer() = 0;
  virtual std::unique_ptr<Rephraser> rephraser(const RephraserOptions& options, Progress& progress) = 0;
};

}  // namespace blindspot

/// That library's entry point. The caller owns the result.
extern "C" blindspot::Models* blindspot_open_models(const blindspot::Compute& compute);
