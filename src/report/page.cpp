#include "report/page.h"

#include <inja/inja.hpp>

#include "core/error.h"

namespace blindspot {
namespace {

constexpr const char* kLayout =
#include "embedded/page.html.inc"
    ;
constexpr const char* kStyle =
#include "embedded/page.css.inc"
    ;
constexpr const char* kScript =
#include "embedded/page.js.inc"
    ;

/// Keeps a page small and readable whatever the number of classes.
constexpr std::size_t kMostRows = 100;

/// The marks' positions as percentages of an axis that holds them all, and zero.
Json place_marks(std::span<const Mark> marks) {
  double low = 0;
  double high = 1e-9;
  for (const Mark& mark : marks) {
    low = std::min({low, mark.from, mark.to, mark.dot.value_or(0)});
    high = std::max({high, mark.from, mark.to, mark.dot.value_or(0)});
  }
  const auto at = [&](std::optional<double> value) {
    return value ? Json(fmt::format("{:.1f}%", 100 * (*value - low) / (high - low))) : Json();
  };
  Json placed;
  for (const Mark& mark : marks) {
    placed.push_back({{"from", at(mark.from)},
                      {"to", at(mark.to)},
                      {"ring", at(mark.ring)},
                      {"dot", at(mark.dot)},
                      {"zero", at(0)},
                      {"tone", mark.tone}});
  }
  return placed;
}

/// A template cannot call itself, so a fold becomes its blocks between an opening and a closing one.
void flatten(const Block& block, Json& flat) {
  if (block.is_null()) return;
  if (block["type"] != "fold") return flat.push_back(block);
  flat.push_back({{"type", "open"}, {"title", block["title"]}});
  for (const Block& inner : block["blocks"]) flatten(inner, flat);
  flat.push_back({{"type", "close"}});
}

}  // namespace

void require_html(std::string_view flag, const fs::path& path) {
  if (path.extension() != ".html")
    throw UsageError("{} names an .html file to write, not {}", flag, path.string());
}

void write_page(const Page& page, const fs::path& path) {
  Json data{{"subject", page.subject},  {"tone", page.tone},     {"headline", page.headline},
            {"lead", page.lead},        {"footer", page.footer}, {"highlights", Json::array()},
            {"sections", Json::array()}};
  for (const Highlight& highlight : page.highlights) {
    data["highlights"].push_back(
        {{"label", highlight.label}, {"figure", highlight.figure}, {"detail", highlight.detail}});
  }
  for (const Section& section : page.sections) {
    Json blocks;
    for (const Block& block : section.blocks) flatten(block, blocks);
    if (!blocks.empty())
      data["sections"].push_back({{"title", section.title}, {"blocks", std::move(blocks)}});
  }
  inja::Environment environment;
  environment.set_html_autoescape(true);
  environment.set_trim_blocks(true);
  environment.set_lstrip_blocks(true);
  environment.include_template("page.css", environment.parse(kStyle));
  environment.include_template("page.js", environment.parse(kScript));
  write_file(path, environment.render(kLayout, data));
}

Block paragraph(const std::string& text) {
  return {{"type", "paragraph"}, {"text", text}};
}

Block list_block(const std::vector<std::string>& items) {
  return items.empty() ? Block() : Block{{"type", "list"}, {"items", items}};
}

Block folded(const std::string& title, const std::vector<Block>& blocks) {
  if (std::ranges::all_of(blocks, &Block::is_null)) return {};
  return {{"type", "fold"}, {"title", title}, {"blocks", blocks}};
}

Block table_block(const std::string& title, const std::string& note, const Table& table,
                  std::span<const Mark> marks) {
  if (table.size() < 2) return {};
  const std::size_t rows = std::min(table.size() - 1, kMostRows);
  const std::string cut =
      rows + 1 < table.size() ? fmt::format(" The first {} of {} rows.", rows, table.size() - 1) : "";
  return {{"type", "table"},
          {"title", title},
          {"note", note + cut},
          {"head", table.front()},
          {"rows", Table(table.begin() + 1, table.begin() + 1 + rows)},
          {"marks", place_marks(marks.first(std::min(marks.size(), rows)))}};
}

}  // namespace blindspot
