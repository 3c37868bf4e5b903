#include "report/tables.h"

#include "report/charts.h"
#include "report/examples.h"

namespace blindspot {
namespace {

constexpr std::size_t kMostColumns = 6;

std::string ap_of(std::span<const SliceScore> slices, const std::string& name) {
  const auto found = std::ranges::find(slices, name, &SliceScore::name);
  return found == slices.end() ? kDash : points(found->ap);
}

Table counts_table(const std::string& heading, const Headcounts& counts, const std::string& control,
                   std::span<const SliceScore> before, std::span<const SliceScore> after) {
  Table table{{heading, "train", "synthetic", "val", "test", control + " AP", "grown AP"}};
  for (const auto& [name, count] : counts) {
    table.push_back({name, std::to_string(count.train), std::to_string(count.synthetic),
                     std::to_string(count.val), std::to_string(count.test), ap_of(before, name),
                     ap_of(after, name)});
  }
  return table;
}

Block crossed_table(const Census& census, std::span<const std::string> columns) {
  if (census.crossed.empty() || census.tags.at(columns[0]).size() > kMostColumns) return {};
  Table table{{columns[1]}};
  std::ranges::copy(std::views::keys(census.tags.at(columns[0])), std::back_inserter(table.front()));
  for (const auto& [name, counts] : census.crossed) {
    table.push_back({name});
    for (const std::string& value : table.front() | std::views::drop(1))
      table.back().push_back(counts.contains(value) ? std::to_string(counts.at(value)) : kDash);
  }
  return table_block(fmt::format("Real images by {} and {}", columns[1], columns[0]), "In all splits.",
                     table);
}

std::string decimal(const Json& figure) {
  return figure.is_number() && figure != kUndefined ? fmt::format("{:.2f}", figure.get<double>()) : kDash;
}

std::string strategy_in_round(const Json& row) {
  return fmt::format("{}, round {}", row["strategy"].get<std::string>(), row["round"].dump());
}

}  // namespace

std::vector<Block> census_tables(const Census& census, const Summary& summary) {
  const Scores& before = summary.arm(summary.control)->test;
  const Scores& after = summary.arm("grown")->test;
  std::vector blocks{
      table_block("Objects by class", "",
                  counts_table("class", census.classes, summary.control, before.classes, after.classes))};
  const std::vector<std::string> columns = broadest_first(census.tags);
  for (const std::string& column : columns | std::views::take(kMostColumns)) {
    const auto slices = [&](const Scores& scores) {
      return scores.tags.contains(column) ? scores.tags.at(column) : std::vector<SliceScore>();
    };
    blocks.push_back(table_block(
        "Images by " + column,
        "A synthetic image counts under the condition that it shows, or else as its source does.",
        counts_table(column, census.tags.at(column), summary.control, slices(before), slices(after))));
  }
  blocks.push_back(crossed_table(census, columns));
  return blocks;
}

Block fates_table(const Fates& fates, const std::string& control) {
  if (fates.slips.empty()) return {};
  Table table{{"mistake", kFateNames[0], kFateNames[1], kFateNames[2]}};
  for (std::size_t kind = 0; kind < kSlipWords.size(); ++kind) {
    table.push_back({kSlipWords[kind]});
    for (std::size_t fate = 0; fate < kFateNames.size(); ++fate)
      table.back().push_back(fmt::format("{} ({})", fates.boxes[kind][fate], fates.images[kind][fate]));
  }
  return table_block(
      "What became of the mistakes",
      fmt::format("Only {} makes a resolved mistake, only grown an emergent one, and both a persistent "
                  "one. In brackets, the same for whole images.",
                  control),
      table);
}

Block transfer_table(const std::optional<Transfer>& transfer) {
  if (!transfer) return {};
  return table_block(
      "Transfer to another detector",
      "It had no say in which images were made, and was trained afresh on each set.",
      {{"model", "steps", "real_only", "grown", "gain", "95% interval"},
       {transfer->model, std::to_string(transfer->steps), points(transfer->real_only),
        points(transfer->grown), signed_points(transfer->gain.value), range_of(transfer->gain)}},
      std::array{interval_mark(transfer->gain)});
}

Block edgeness_chart(const Json& extra) {
  std::vector<Json> sets = extra.value("/edgeness/sets"_json_pointer, Json::array());
  std::ranges::stable_sort(sets, {}, [](const Json& set) { return set["round"].get<int>(); });
  Table table{{"images of", "count", "median", "mean"}};
  std::vector<Mark> marks;
  for (const Json& set : sets) {
    table.push_back(
        {strategy_in_round(set), set["images"].dump(), decimal(set["median"]), decimal(set["mean"])});
    marks.push_back({set["median"], set["mean"], set["median"].get<double>(), set["mean"].get<double>(),
                     set["strategy"] == "real" ? "unclear" : ""});
  }
  return table_block("How hard the images are",
                     "Median (○) and mean (●) edge-ness of the kept images, beside real training images.",
                     table, marks);
}

Block diversity_table(const Json& extra) {
  Table table{{"images of", "scenes", "mixtures", "objects", "visibility"}};
  for (const Json& row : extra.value("diversity", Json::array())) {
    table.push_back({strategy_in_round(row), fmt::format("{:.0f}", row["scenes"].get<double>()),
                     fmt::format("{:.0f}", row["mixtures"].get<double>()), decimal(row["objects"]),
                     decimal(row["visibility"])});
  }
  return table_block(
      "How varied the images are",
      "The number of equally common scenes, or mixtures of conditions, that would be as varied. "
      "Objects and visibility are means for an image.",
      table);
}

Block words_chart(const Json& extra) {
  Table table{{"word", "before", "after", "change"}};
  std::vector<Mark> marks;
  for (const Json& word : extra.value("words", Json::array())) {
    const double before = word["untuned"];
    const double after = word["tuned"];
    table.push_back({word["word"], points(before), points(after), signed_points(after - before)});
    marks.push_back({.to = after - before, .tone = after > before ? "" : "unclear"});
  }
  return table_block("Words that tuning made more and less likely",
                     "The percentage of the rephraser’s prompts that have each word, before and after DPO.",
                     table, marks);
}

Block comparison_chart(const Json& extra) {
  const Json rows = extra.value("comparison", Json::array());
  std::vector<Mark> marks;
  for (const Json& row : rows) marks.push_back({.to = row["AP"]["mean"]});
  return table_block(
      "Strategies, round by round",
      "The bar is test AP. With several seeds, each figure is their mean ± their standard deviation.",
      comparison_table(rows), marks);
}

}  // namespace blindspot
