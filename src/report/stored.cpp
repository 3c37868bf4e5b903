#include "report/stored.h"

#include "core/error.h"
#include "core/format_version.h"
#include "core/packed.h"
#include "report/gallery.h"

namespace blindspot {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Section, title, blocks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Highlight, label, figure, detail)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Page, subject, tone, headline, lead, highlights, sections, footer)

namespace {

constexpr int kReportFormat = 1;
constexpr std::string_view kFolder = "work/report";

/// Part 0 is the page itself.
fs::path file_of(const fs::path& run, std::size_t part) {
  return run / kFolder / fmt::format("{}.cbor", part);
}

void save(const fs::path& file, const Json& value) {
  write_file(file, packed(value));
}

Json load(const fs::path& file) {
  Json value = Json::from_cbor(read_file(file), /*strict=*/true, /*allow_exceptions=*/false);
  if (value.is_discarded())
    throw Error("{} is damaged; run the same command again to mend it", file.string());
  return value;
}

/// What a gallery shows of a candidate.
Json record_of(const Candidate& c, const fs::path& run) {
  Json objects = Json::array();
  for (const Object& o : c.sample.objects) {
    objects.push_back({o.label, static_cast<float>(o.box.x), static_cast<float>(o.box.y),
                       static_cast<float>(o.box.width), static_cast<float>(o.box.height), o.ignore});
  }
  return {{"round", c.round},         {"weakness", c.weakness},
          {"source", c.source},       {"prompt", c.prompt},
          {"generator", c.generator}, {"image", c.sample.image.lexically_relative(run).string()},
          {"name", c.sample.name},    {"size", {c.sample.width, c.sample.height}},
          {"objects", objects},       {"scores", c.gate_scores},
          {"edgeness", c.edgeness},   {"verdict", c.verdict},
          {"reason", c.reason}};
}

Candidate candidate_of(const Json& record, const fs::path& run) {
  Candidate candidate{.round = record["round"],
                      .weakness = record["weakness"],
                      .source = record["source"],
                      .prompt = record["prompt"],
                      .generator = record["generator"],
                      .sample = {.image = run / record["image"].get<std::string>(),
                                 .name = record["name"],
                                 .width = record["size"][0],
                                 .height = record["size"][1]},
                      .gate_scores = record["scores"],
                      .verdict = record["verdict"],
                      .reason = record["reason"]};
  if (record["edgeness"].is_number()) candidate.edgeness = record["edgeness"].get<double>();
  for (const Json& row : record["objects"])
    candidate.sample.objects.push_back({row[0], {row[1], row[2], row[3], row[4]}, row[5]});
  return candidate;
}

std::size_t parts_for(std::size_t candidates) {
  return std::max<std::size_t>(1, (candidates + kGalleryCards - 1) / kGalleryCards);
}

}  // namespace

Block gallery_slot(bool for_review) {
  return {{"type", "slot"}, {"review", for_review}};
}

void store_report(const fs::path& run, const Page& page, std::span<const Candidate> candidates,
                  const std::vector<std::string>& classes) {
  fs::remove(file_of(run, 0));  // It goes first and comes last, so it is never there without its parts.
  fs::remove_all(run / kFolder);
  const std::vector<const Candidate*> order = gallery_order(candidates);
  for (std::size_t part = 0; part < parts_for(order.size()); ++part) {
    Json records = Json::array();
    for (const Candidate* candidate :
         order | std::views::drop(part * kGalleryCards) | std::views::take(kGalleryCards))
      records.push_back(record_of(*candidate, run));
    save(file_of(run, part + 1), records);
  }
  save(file_of(run, 0),
       {{"format", kReportFormat}, {"page", page}, {"classes", classes}, {"candidates", order.size()}});
}

StoredReport::StoredReport(const fs::path& run) : run_(run) {
  if (!fs::exists(run)) throw Error("there is no folder {}", run.string());
  if (!fs::exists(file_of(run, 0)))
    throw Error("{} holds no finished run of grow, demo or outpaint", run.string());
  record_ = load(file_of(run, 0));
  require_known_format("the report in " + run.string(), record_["format"], kReportFormat);
}

std::size_t StoredReport::part_count() const {
  return parts_for(record_["candidates"]);
}

void StoredReport::write(std::size_t part, std::span<const Sample> training, const fs::path& path) const {
  std::vector<Candidate> candidates;
  for (const Json& record : load(file_of(run_, part))) candidates.push_back(candidate_of(record, run_));
  const std::string note =
      part_count() == 1
          ? ""
          : fmt::format(
                "{} of the {} that were made, drawn by lot within each verdict and weakness. This is part {} "
                "of {}; “blindspot report” with --part writes the others.",
                candidates.size(), record_["candidates"].dump(), part, part_count());
  Page page = record_["page"];
  for (Block& block : std::views::join(page.sections | std::views::transform(&Section::blocks))) {
    if (!block.is_null() && block["type"] == "slot")
      block = gallery(note, candidates, training, record_["classes"], block["review"]);
  }
  write_page(page, path);
}

}  // namespace blindspot
