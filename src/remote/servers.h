#pragma once

#include <memory>

#include "roles/painter.h"
#include "roles/perception.h"
#include "roles/rephraser.h"
#include "roles/server_name.h"

// The roles as model servers fill them. Each takes a name as Address reads it, asks the server what it
// offers, and keeps `progress`.
namespace blindspot {

/// Finds out whether the server speaks sdapi, ComfyUI's protocol or OpenAI's. Before its first picture it
/// makes sure that the server heeds seeds, and on its first mask, that it heeds masks.
std::unique_ptr<Painter> server_painter(const PainterOptions& options, Progress& progress);

std::unique_ptr<Captioner> server_captioner(const std::string& name, Progress& progress);

/// It cannot be tuned, and takes no adapter.
std::unique_ptr<Rephraser> server_rephraser(const RephraserOptions& options, Progress& progress);

}  // namespace blindspot
