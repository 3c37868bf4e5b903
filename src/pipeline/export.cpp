#include "pipeline/export.h"

#include <fmt/ranges.h>

#include "core/disk.h"
#include "dataset/csv.h"
#include "dataset/io.h"
#include "pipeline/arms.h"

namespace blindspot {
namespace {

std::string manifest_of(std::span<const Candidate> candidates) {
  std::string text =
      csv_row({"file", "source", "donors", "generator", "prompt", "seed", "round", "weakness", "edgeness"});
  for (const Candidate& c : candidates) {
    if (c.verdict != Verdict::kept) continue;
    text += csv_row({c.sample.name, c.source, fmt::format("{}", fmt::join(c.donors, "|")), c.generator,
                     c.prompt, std::to_string(c.seed), std::to_string(c.round), c.weakness,
                     fmt::format("{:.4f}", *c.edgeness)});
  }
  return text;
}

/// Whatever the files of a dataset say.
Json contents_of(const Dataset& dataset) {
  Json contents{dataset.format, dataset.class_names()};
  for (const auto* split : {&dataset.train, &dataset.val, &dataset.test}) {
    contents.push_back(fingerprint(*split));
    for (const Sample& sample : *split) contents.push_back({sample.name, sample.tags});
  }
  return contents;
}

}  // namespace

void export_dataset(const Run& run, const Dataset& real, std::span<const Candidate> candidates) {
  Dataset mixed = real;
  mixed.train = mix(real.train, candidates);
  publish_dataset(run, mixed, kExportName, manifest_of(candidates));
}

void publish_dataset(const Run& run, const Dataset& dataset, std::string_view name,
                     const std::string& manifest) {
  const ItemKey contents("export", {contents_of(dataset), manifest});
  const ItemKey current("exported", name);
  const fs::path folder = run.workspace.folder() / name;
  if (fs::exists(folder) && run.workspace.find(current) == Json(contents.id)) return;

  const fs::path staged = run.workspace.file(current, "");
  fs::remove_all(staged);
  write_dataset(dataset, dataset.format, staged, run.progress);
  if (!manifest.empty()) write_file(staged / "manifest.csv", manifest);
  run.workspace.store(current, nullptr);
  fs::remove_all(folder);
  fs::rename(staged, folder);
  flush_to_disk(folder);
  run.workspace.store(current, contents.id);
}

}  // namespace blindspot
