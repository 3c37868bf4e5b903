#pragma once

#include <functional>
#include <span>
#include <string>

#include "core/json.h"

namespace blindspot {

/// Text with gaps, in Inja's syntax. Any thread may fill it.
class Template {
 public:
  /// The name of a compiled-in file of templates/, such as "rewrite", or else a file's path.
  explicit Template(const std::string& name_or_file);

  /// The text on one line, with single spaces.
  std::string fill(const Json& values) const;

 private:
  std::string name_;
  std::function<std::string(const Json&)> render_;
};

/// A model's instruction, from a template that may use `domain`, `classes` and `count`: how many rewrites one
/// answer is to hold.
std::string fill_instruction(const Template& instruction, const std::string& domain,
                             std::span<const std::string> classes, int count = 1);

}  // namespace blindspot
