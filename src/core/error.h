#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace blindspot {

/// A failure that the user can act on. Its message is one line that names the file or value, and the cause.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// An option with a value that makes no sense, whatever the data.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace blindspot
