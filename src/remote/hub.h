#pragma once

#include <optional>
#include <string>

#include "core/files.h"
#include "core/progress.h"

namespace blindspot {

/// The path of `file` in `model`, which is a folder or a Hugging Face id.
///
/// Downloads go to Hugging Face's standard cache, resume where they broke off, and honour HF_HOME,
/// HF_HUB_CACHE, HF_ENDPOINT, HF_TOKEN, HF_HUB_OFFLINE, HF_HUB_DOWNLOAD_TIMEOUT and SSL_CERT_FILE.
/// What is cached is used without asking the hub.
fs::path model_file(const std::string& model, const std::string& file, Progress& progress);

/// The same, but nothing if the model is known to lack the file.
std::optional<fs::path> find_model_file(const std::string& model, const std::string& file,
                                        Progress& progress);

}  // namespace blindspot
