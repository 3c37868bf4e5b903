#pragma once

#include <CLI/CLI.hpp>

#include "core/json.h"
#include "dataset/audit.h"
#include "roles/models.h"

namespace blindspot {

/// The part of `check` that holds the labels against a detector.
struct AuditArguments {
  fs::path detector;
  fs::path detections;
  std::string split;
  std::optional<fs::path> draw;
  Compute compute;

  bool wanted() const { return !detector.empty() || !detections.empty(); }
  /// Refuses what would otherwise fail only after every image has been checked.
  void check() const;
};

void add_audit_options(CLI::App& command, AuditArguments& arguments);

/// The suspects of the chosen splits, the likeliest first. They point into `dataset`.
std::vector<Suspect> audit(const Dataset& dataset, const AuditArguments& arguments, Progress& progress);

Json json_of(const Suspect& suspect, std::span<const std::string> classes);

}  // namespace blindspot
