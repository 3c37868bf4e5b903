#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "roles/models.h"
#include "roles/rephraser.h"

namespace blindspot {

/// What `rephrase` and `tune rephraser` share. An adapter is used under the flags that it was tuned under.
struct RephraserArguments {
  RephraserOptions options;
  std::string instruction = "rewrite";
  std::string domain;
  std::vector<std::string> forbidden;
  AdapterFolder adapter;
  Compute compute;

  /// The options, with the instruction filled in and the conditions that suit the classes and are not
  /// forbidden.
  RephraserOptions resolved() const;
};

void add_rephraser_options(CLI::App& command, RephraserArguments& arguments);

/// The name that the renderer has for a condition that the user typed.
std::string condition_name(const std::string& typed);

/// One caption from each line. What stands before a tab, as the file name does in `caption`'s output, is
/// dropped.
std::vector<std::string> read_captions(const fs::path& file);

}  // namespace blindspot
