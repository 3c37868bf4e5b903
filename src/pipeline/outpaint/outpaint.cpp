#include "pipeline/outpaint/outpaint.h"

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/team.h"
#include "dataset/splits.h"
#include "dataset/text.h"
#include "pipeline/export.h"
#include "pipeline/gates/score_columns.h"
#include "pipeline/outpaint/agreement.h"
#include "report/outpainting.h"

namespace blindspot {
namespace {

constexpr int kFormat = 1;
constexpr std::string_view kRealName = "real";

using Stocks = std::map<std::string, std::unique_ptr<Stock>>;

Stocks stocks_for(const Studio& studio, const Source& source, const OutpaintOptions& options) {
  Stocks stocks;
  for (const std::string_view split : kSplits) {
    const bool wanted = options.splits.empty() ? source.bare || split == "train"
                                               : std::ranges::contains(options.splits, split);
    if (wanted && !source.dataset.split(split).empty())
      stocks.emplace(split, studio.stock(source.dataset.split(split)));
  }
  std::erase_if(stocks, [](const auto& entry) { return entry.second->seed_count() == 0; });
  if (stocks.empty()) throw Error("{}", kNoSeeds);
  return stocks;
}

/// In proportion to their seeds, with one for each held-out split while train keeps one.
std::map<std::string, std::size_t> share_out(std::size_t count, const Stocks& stocks) {
  std::size_t seeds = 0;
  for (const auto& [split, stock] : stocks) seeds += stock->seed_count();
  const std::string main = stocks.contains("train") ? "train" : stocks.begin()->first;
  std::map<std::string, std::size_t> shares{{main, count}};
  for (const auto& [split, stock] : stocks | std::views::reverse) {
    if (split == main) continue;
    shares[split] = std::min(shares[main] - 1, std::max<std::size_t>(1, count * stock->seed_count() / seeds));
    shares[main] -= shares[split];
  }
  return shares;
}

std::string table_of(const OutpaintSummary& summary, bool kept_only) {
  ScoreColumns columns;
  for (const auto& [split, yield] : summary.splits) {
    for (const Candidate& attempt : yield.attempts) columns.add(attempt.gate_scores);
  }
  std::string text = columns.heading(
      {"file", "split", "source", "donors", "generator", "prompt", "seed", "verdict", "reason"});
  for (const auto& [split, yield] : summary.splits) {
    for (const Candidate& c : yield.attempts) {
      if (kept_only && c.verdict != Verdict::kept) continue;
      text += columns.row({c.sample.name, split, c.source, fmt::format("{}", fmt::join(c.donors, "|")),
                           c.generator, c.prompt, std::to_string(c.seed), to_string(c.verdict), c.reason},
                          c.gate_scores);
    }
  }
  return text;
}

void add_agreement(const Run& run, OutpaintSummary& summary, const OutpaintOptions& options) {
  std::vector<Candidate*> kept;
  std::map<std::string, std::string> captions;
  for (auto& [split, yield] : summary.splits) {
    captions.insert_range(yield.captions);
    for (Candidate& attempt : yield.attempts) {
      if (yield.captions.contains(attempt.id)) kept.push_back(&attempt);
    }
  }
  summary.agreement = score_agreement(run, kept, captions, options);
}

void write_results(const Run& run, const Source& source, const OutpaintSummary& summary, bool with_real) {
  const Dataset& real = source.dataset;
  Dataset made = with_real ? real : Dataset{.format = real.format, .classes = real.classes};
  for (const auto& [split, yield] : summary.splits) {
    for (const Candidate& attempt : yield.attempts) {
      if (attempt.verdict == Verdict::kept) made.split(split).push_back(attempt.sample);
    }
  }
  publish_dataset(run, made, kExportName, table_of(summary, true));
  if (source.bare) publish_dataset(run, real, kRealName, "");
  write_file(run.workspace.folder() / "attempts.csv", table_of(summary, false));
  std::span<const Candidate> shown;
  if (summary.splits.contains("train")) shown = summary.splits.at("train").attempts;
  write_outpainting_report(summary, shown, real, run.workspace.folder());
  write_file(run.workspace.folder() / "summary.json", pretty(summary));
}

void require_enough(const OutpaintSummary& summary, const OutpaintOptions& options) {
  const std::size_t images = summary.total(&Yield::images);
  if (images >= static_cast<std::size_t>(options.count.value_or(1))) return;
  const auto rejections = summary.rejections();
  const auto& [cause, times] =
      *std::ranges::max_element(rejections, {}, [](const auto& entry) { return entry.second; });
  throw Error("made {}{}: {} of {} were rejected because {}; {} has each verdict", counted(images, "image"),
              options.count ? fmt::format(" of {}", *options.count) : "", times,
              counted(summary.attempts(), "attempt"), cause, (options.out / "attempts.csv").string());
}

}  // namespace

Source::Source(const fs::path& data, Progress& progress) {
  std::optional<Dataset> labelled = read_if_labelled(data, progress);
  bare = !labelled;
  dataset = bare ? read_class_folders(data, progress) : std::move(*labelled);
}

void Source::prepare(const Run& run, const OutpaintOptions& options) {
  if (bare) {
    BoxedPhotos boxed = box_photos(run, std::move(dataset), options);
    dataset = std::move(boxed.dataset);
    consensus = std::move(boxed.consensus);
  } else {
    prepare_for_training(dataset, {.seed = options.seed, .make_test = false}, run.progress);
  }
  claim_workspace(run.workspace, dataset, {});
}

std::size_t OutpaintSummary::total(std::size_t Yield::* figure) const {
  std::size_t sum = 0;
  for (const auto& [split, yield] : splits) sum += yield.*figure;
  return sum;
}

std::size_t OutpaintSummary::attempts() const {
  std::size_t sum = 0;
  for (const auto& [split, yield] : splits) sum += yield.attempts.size();
  return sum;
}

std::map<std::string, std::size_t> OutpaintSummary::rejections() const {
  std::map<std::string, std::size_t> counts;
  for (const auto& [split, yield] : splits) {
    for (const Candidate& attempt : yield.attempts) {
      if (attempt.verdict == Verdict::rejected) ++counts[attempt.reason.substr(0, attempt.reason.find(':'))];
    }
  }
  return counts;
}

double OutpaintSummary::success_rate() const {
  std::size_t passed = attempts();
  for (const auto& [cause, count] : rejections()) passed -= count;
  return 1.0 * passed / attempts();
}

double OutpaintSummary::attempts_per_seed() const {
  double count = 0;
  for (const auto& [split, yield] : splits)
    count += yield.attempts.size() - std::ranges::count(yield.attempts, "", &Candidate::source);
  return count / (total(&Yield::images) + total(&Yield::failures));
}

void to_json(Json& json, const OutpaintSummary& summary) {
  json = {{"format", kFormat},
          {"images", summary.total(&Yield::images)},
          {"backgrounds", summary.total(&Yield::backgrounds)},
          {"attempts", summary.attempts()},
          {"success_rate", summary.success_rate()},
          {"attempts_per_seed", summary.attempts_per_seed()},
          {"rejections", summary.rejections()},
          {"gates", summary.gates},
          {"skipped_gates", summary.skipped_gates},
          {"consensus", summary.consensus},
          {"agreement", summary.agreement}};
  for (const auto& [split, yield] : summary.splits) {
    json["splits"][split] = {{"seeds", yield.seeds},
                             {"failed_seeds", yield.failures},
                             {"images", yield.images},
                             {"backgrounds", yield.backgrounds}};
  }
}

OutpaintSummary outpaint(Source source, const OutpaintOptions& options, Models& models, Progress& progress) {
  Workspace workspace(options.out, "outpaint");
  const Run run{workspace, models, progress};
  source.prepare(run, options);
  StudioOptions staging = options.studio;
  if (source.bare && !staging.objects) staging.objects = kUsualObjects;
  Studio studio(run, source.dataset.train, source.dataset.class_names(), staging);
  const Stocks stocks = stocks_for(studio, source, options);

  OutpaintSummary summary{.gates = studio.inspector().gates(),
                          .skipped_gates = studio.inspector().skipped(),
                          .consensus = source.consensus};
  const auto shares = share_out(options.count.value_or(1), stocks);
  for (const auto& [split, stock] : stocks) {
    const auto count = options.count ? std::optional(shares.at(split)) : std::nullopt;
    summary.splits[split] =
        outpaint_seeds(studio, *stock, count, derive_seed(options.seed, split), options, progress);
  }
  add_agreement(run, summary, options);
  team().alone([&] { write_results(run, source, summary, options.with_real); });
  require_enough(summary, options);
  return summary;
}

}  // namespace blindspot
