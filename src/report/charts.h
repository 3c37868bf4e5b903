#pragma once

#include "report/page.h"

namespace blindspot {

Mark interval_mark(const Interval& gain);

/// `shares` is empty, or holds each weakness's share of the budget.
Block weakness_chart(const std::string& title, std::span<const Weakness> weaknesses,
                     std::span<const double> shares);

/// A bar for each name, the longest first.
Block count_chart(const std::string& title, const std::string& heading,
                  const std::map<std::string, std::size_t>& counts);

/// A bar for each slice's AP.
Block slice_chart(const std::string& heading, std::span<const SliceScore> slices);

/// How each slice's AP moved from the arm named `control` to "grown".
Block change_chart(const std::string& heading, const std::string& control, std::span<const SliceScore> before,
                   std::span<const SliceScore> after);

/// The gain and its interval, overall and for each tag.
Block gain_chart(const Summary& summary);

Block loss_chart(std::span<const Arm> arms);

struct NamedMistakes {
  std::string detector;
  Mistakes mistakes;
};

/// What each kind of error costs each detector.
Block error_chart(std::span<const NamedMistakes> detectors);

Block confusion_chart(const std::string& title, const Mistakes& mistakes,
                      std::span<const std::string> classes);

}  // namespace blindspot
