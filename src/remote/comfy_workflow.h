#pragma once

#include "core/files.h"
#include "core/json.h"

// A workflow is a ComfyUI graph in its API format, in which an input may be a gap such as "$prompt".
namespace blindspot {

/// For a checkpoint that holds its own text encoder and VAE.
Json usual_workflow(const std::string& checkpoint, bool from_image, bool masked);

Json read_workflow(const fs::path& file);

bool has_gap(const Json& workflow, const std::string& gap);

/// The graph, with `values` in the gaps that their keys name. Its images are saved under `prefix`.
Json fill_workflow(Json workflow, const Json& values, const std::string& prefix);

}  // namespace blindspot
