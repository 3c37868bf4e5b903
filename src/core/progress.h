#pragma once

#include <cstddef>
#include <string_view>

namespace blindspot {

/// How libraries tell the user what is going on. This one is silent; the command line's prints.
/// Any thread may call it.
class Progress {
 public:
  virtual ~Progress() = default;

  /// `done` of `total` units of `task` are finished.
  virtual void advance(std::string_view /*task*/, std::size_t /*done*/, std::size_t /*total*/) {}
  virtual void say(std::string_view /*message*/) {}
  virtual void warn(std::string_view /*message*/) {}
};

}  // namespace blindspot
