#include "dataset/tags.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "dataset/csv.h"
#include "dataset/image_index.h"
#include "dataset/paths.h"
#include "dataset/text.h"

namespace blindspot {
namespace {

using Row = std::vector<std::string>;

struct Table {
  Row columns;
  std::size_t file_column = 0;
  std::vector<Row> rows;
};

/// The separator is the one that gives a row with a `file` column; titles above that row are skipped.
Table read_table(const fs::path& path) {
  const std::string text = read_text(path);
  for (const char separator : {',', ';', '\t', '|'}) {
    std::vector<Row> rows = parse_csv(text, separator);
    for (auto header = rows.begin(); header != rows.end(); ++header) {
      if (header->size() < 2) continue;
      Row columns;
      std::ranges::transform(*header, std::back_inserter(columns), lower);
      for (const char* name : {"file", "filename", "file_name", "file name", "image", "path"}) {
        const std::size_t column = std::ranges::find(columns, name) - columns.begin();
        if (column == columns.size()) continue;
        rows.erase(rows.begin(), header + 1);
        return {columns, column, std::move(rows)};
      }
    }
  }
  throw Error("{} needs a header with a column `file` and a column for each tag", path.string());
}

}  // namespace

void read_tags(const fs::path& folder, Dataset& dataset) {
  const std::optional<fs::path> path = locate({folder}, "tags.csv");
  if (!path) return;
  const Table table = read_table(*path);

  std::vector<Sample*> samples;
  std::vector<fs::path> images;
  for (const std::string_view split : kSplits) {
    for (Sample& sample : dataset.split(split)) {
      const fs::path image = sample.image.empty() ? fs::path(sample.name) : sample.image;
      if (!is_image(image)) continue;
      samples.push_back(&sample);
      images.push_back(image);
    }
  }
  const ImageIndex index(folder, images);

  std::map<std::pair<std::size_t, std::string>, std::string> spellings;  // "Night" and "night" are one value.
  for (const Row& row : table.rows) {
    if (row.size() <= table.file_column) continue;
    const std::string& file = row[table.file_column];
    for (const std::size_t match : index.matches(file)) {
      for (std::size_t column = 0; column < std::min(row.size(), table.columns.size()); ++column) {
        const std::string& name = table.columns[column];
        if (column == table.file_column || name.empty() || row[column].empty()) continue;
        const std::string& value =
            spellings.try_emplace({column, lower(row[column])}, row[column]).first->second;
        const std::string& earlier = samples[match]->tags.emplace(name, value).first->second;
        if (earlier != value)
          throw Error("{} gives {} two values of {}: {} and {}", path->string(), file, name, earlier, value);
      }
    }
  }
}

void write_tags(const Dataset& dataset, const fs::path& folder) {
  std::set<std::string> columns;
  for (const std::string_view split : kSplits) {
    for (const Sample& sample : dataset.split(split)) {
      for (const auto& [column, value] : sample.tags) columns.insert(column);
    }
  }
  if (columns.empty()) return;

  Row header{"file"};
  header.append_range(columns);
  std::string text = csv_row(header);
  for (const std::string_view split : kSplits) {
    for (const Sample& sample : dataset.split(split)) {
      Row row{std::string(below(folder, sample.image))};
      for (const std::string& column : columns)
        row.push_back(sample.tags.contains(column) ? sample.tags.at(column) : "");
      text += csv_row(row);
    }
  }
  write_file(folder / "tags.csv", text);
}

}  // namespace blindspot
