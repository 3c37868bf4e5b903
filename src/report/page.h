#pragma once

#include <optional>

#include "core/files.h"
#include "core/json.h"
#include "report/text.h"

namespace blindspot {

// A report as plain values, which page.html lays out. Every string in them is shown as text.

/// A part of a section: an object whose "type" picks its layout. Null stands for nothing to show.
using Block = Json;

struct Section {
  std::string title;
  std::vector<Block> blocks;
};

struct Highlight {
  std::string label;
  std::string figure;
  std::string detail;
};

inline constexpr const char* kApNote = "AP is COCO’s average precision of boxes, in points out of 100.";

struct Page {
  std::string subject;
  std::string tone;  ///< An Effect's name, which colours the headline.
  std::string headline;
  std::vector<std::string> lead;
  std::vector<Highlight> highlights;
  std::vector<Section> sections;
  std::string footer;
};

/// Refuses a page's path, given as `flag`, unless it ends in .html. So no slip of the hand writes over an
/// input.
void require_html(std::string_view flag, const fs::path& path);

void write_page(const Page& page, const fs::path& path);

Block paragraph(const std::string& text);
Block list_block(const std::vector<std::string>& items);
/// Blocks that stay closed until the reader asks.
Block folded(const std::string& title, const std::vector<Block>& blocks);

/// What is drawn beside a row of a table, on an axis that all rows share.
struct Mark {
  double from = 0;
  double to = 0;
  std::optional<double> ring;  ///< A hollow dot, for what is compared against.
  std::optional<double> dot;   ///< Without one, the line is a bar.
  std::string tone;            ///< An Effect's name, or empty for the plain colour.
};

/// Null if the table has only its headings. `marks` is empty, or has one for each row after them.
Block table_block(const std::string& title, const std::string& note, const Table& table,
                  std::span<const Mark> marks = {});

}  // namespace blindspot
