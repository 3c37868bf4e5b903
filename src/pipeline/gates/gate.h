#pragma once

#include "pipeline/gates/inspector.h"

namespace blindspot {

struct GateSummary {
  struct Image {
    fs::path file;
    Judgement judgement;
  };
  std::vector<Image> images;
  std::map<std::string, std::string> skipped;  ///< Gates that could not run, and why.
};

/// The `gate` command. `data` and `real` are datasets, folders of images or single images.
GateSummary gate(const fs::path& data, const std::optional<fs::path>& real, const GateOptions& options,
                 Models& models, Progress& progress);

}  // namespace blindspot
