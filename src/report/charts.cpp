#include "report/charts.h"

#include "report/verdict.h"

namespace blindspot {
namespace {

constexpr std::array<const char*, kErrorNames.size()> kErrorWords{
    "Wrong class", "Loose box", "Wrong class and loose box", "Found twice", "Nothing there", "Missed"};

std::string whole_percent(double share) {
  return fmt::format("{:.0f}%", 100 * share);
}

/// The most frequent classes that fit a page, in their own order, and then the background.
std::vector<int> confusion_labels(const Mistakes& mistakes, const std::map<int, std::size_t>& totals) {
  constexpr std::size_t kMostClasses = 12;
  std::map<int, std::size_t> seen = totals;
  for (const auto& [labels, count] : mistakes.confusion) seen.try_emplace(labels.first);
  seen.erase(kBackground);
  auto labels = seen | std::views::keys | std::ranges::to<std::vector>();
  std::ranges::stable_sort(labels, std::greater(), [&](int label) { return seen[label]; });
  if (labels.size() > kMostClasses) labels.resize(kMostClasses);
  std::ranges::sort(labels);
  labels.push_back(kBackground);
  return labels;
}

}  // namespace

Mark interval_mark(const Interval& gain) {
  return {.from = gain.bounded() ? gain.low : gain.value,
          .to = gain.bounded() ? gain.high : gain.value,
          .dot = gain.value,
          .tone = to_string(effect_of(gain))};
}

Block weakness_chart(const std::string& title, std::span<const Weakness> weaknesses,
                     std::span<const double> shares) {
  Table table = weaknesses_table(weaknesses);
  std::vector<Mark> marks;
  for (const Weakness& weakness : weaknesses) {
    marks.push_back({.to = weakness.at_stake.value, .tone = weakness.significant ? "" : "unclear"});
  }
  if (!shares.empty()) table.front().emplace_back("budget");
  for (std::size_t i = 0; i < shares.size(); ++i) table[i + 1].push_back(whole_percent(shares[i]));
  std::string note =
      "The bar is the AP at stake: the slice’s share of all objects, times how far it falls short of the "
      "rest. "
      "A grey one could be chance, given how many slices were tried.";
  if (!shares.empty()) note += " An image can serve two aims, so the budgets can add up to more than 100%.";
  return table_block(title, note, table, marks);
}

Block count_chart(const std::string& title, const std::string& heading,
                  const std::map<std::string, std::size_t>& counts) {
  std::multimap<std::size_t, std::string, std::greater<>> ranked;
  for (const auto& [name, count] : counts) ranked.emplace(count, name);
  Table table{{heading, "images"}};
  std::vector<Mark> marks;
  for (const auto& [count, name] : ranked) {
    table.push_back({name, std::to_string(count)});
    marks.push_back({.to = static_cast<double>(count)});
  }
  return table_block(title, "", table, marks);
}

Block slice_chart(const std::string& heading, std::span<const SliceScore> slices) {
  Table table{{heading, "images", "objects", "AP", "AP50"}};
  std::vector<Mark> marks;
  for (const SliceScore& slice : slices) {
    if (slice.ap == kUndefined) continue;
    table.push_back({slice.name, std::to_string(slice.images), std::to_string(slice.objects),
                     points(slice.ap), points(slice.ap50)});
    marks.push_back({.to = slice.ap});
  }
  return table_block("AP by " + heading, "", table, marks);
}

Block change_chart(const std::string& heading, const std::string& control, std::span<const SliceScore> before,
                   std::span<const SliceScore> after) {
  Table table{{heading, "objects", control, "grown", "change"}};
  std::vector<Mark> marks;
  for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    const double from = before[i].ap;
    const double to = after[i].ap;
    if (to == kUndefined) continue;
    table.push_back({after[i].name, std::to_string(after[i].objects), points(from), points(to),
                     signed_points(to - from)});
    marks.push_back({.from = from, .to = to, .ring = from, .dot = to});
  }
  return table_block("Test AP by " + heading,
                     fmt::format("From {} (○) to grown (●). These changes have no interval.", control), table,
                     marks);
}

Block gain_chart(const Summary& summary) {
  std::vector<Mark> marks;
  for (const GainRow& row : gain_rows(summary)) marks.push_back(interval_mark(row.gain));
  return table_block("Gain in test AP",
                     "The dot is the gain, and the line its 95% interval. A line that crosses zero "
                     "shows no clear effect.",
                     gains_table(summary), marks);
}

Block loss_chart(std::span<const Arm> arms) {
  double last_step = 1;
  double top = 0;
  for (const Arm& arm : arms) {
    for (const auto& [step, loss] : arm.losses) {
      last_step = std::max<double>(last_step, step);
      top = std::max(top, std::ceil(loss));
    }
  }
  if (top == 0) return {};
  Block block{{"type", "curves"},
              {"top", fmt::format("{}", top)},
              {"middle", fmt::format("{}", top / 2)},
              {"last", fmt::format("{}", last_step)}};
  for (const Arm& arm : arms) {
    std::string line;
    for (const auto& [step, loss] : arm.losses) {
      // Every arm goes on from the baseline, so their common start is drawn once.
      if (&arm != arms.data() && arms.front().name == "baseline" && step < arms.front().steps) continue;
      line += fmt::format("{:.2f},{:.2f} ", 100.0 * step / last_step, 100 - 100 * loss / top);
    }
    if (!line.empty()) block["curves"].push_back({{"name", arm.name}, {"points", line}});
  }
  return block;
}

Block error_chart(std::span<const NamedMistakes> detectors) {
  if (detectors.empty()) return {};
  Table table{{"error"}};
  for (const NamedMistakes& named : detectors) table.front().push_back(named.detector);
  std::vector<Mark> marks;
  for (std::size_t kind = 0; kind < kErrorWords.size(); ++kind) {
    table.push_back({kErrorWords[kind]});
    for (const NamedMistakes& named : detectors)
      table.back().push_back(points(named.mistakes.errors[kind].ap50));
    const double first = detectors.front().mistakes.errors[kind].ap50;
    const double last = detectors.back().mistakes.errors[kind].ap50;
    marks.push_back(detectors.size() == 1 ? Mark{.to = last} : Mark{first, last, first, last});
  }
  std::string note = "The AP50 that mending all errors of one kind would add (TIDE).";
  if (detectors.size() > 1)
    note += fmt::format(" From {} (○) to {} (●).", detectors.front().detector, detectors.back().detector);
  return table_block("What each kind of error costs", note, table, marks);
}

Block confusion_chart(const std::string& title, const Mistakes& mistakes,
                      std::span<const std::string> classes) {
  if (mistakes.confusion.empty()) return {};
  std::map<int, std::size_t> totals;
  for (const auto& [labels, count] : mistakes.confusion) totals[labels.second] += count;
  const std::vector<int> labels = confusion_labels(mistakes, totals);
  Block block{{"type", "matrix"}, {"title", title}};
  for (const int predicted : labels) {
    block["names"].push_back(predicted == kBackground ? "nothing" : classes[predicted]);
    Json& row = block["rows"].emplace_back();
    for (const int truth : labels) {
      const auto found = mistakes.confusion.find({predicted, truth});
      const std::size_t count = found == mistakes.confusion.end() ? 0 : found->second;
      row.push_back({{"count", count}, {"share", whole_percent(count ? 1.0 * count / totals[truth] : 0)}});
    }
  }
  return block;
}

}  // namespace blindspot
