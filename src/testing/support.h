#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <string>

#include "core/error.h"
#include "core/files.h"

namespace blindspot {

/// A new folder that is removed with this object.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

 private:
  fs::path path_;
};

/// A path in the folder of real datasets beside the checkout.
inline fs::path shared(const fs::path& relative) {
  return (fs::path(BLINDSPOT_SHARED) / relative).lexically_normal();
}

/// Matches a callable that throws an Error whose message holds `text`.
inline auto FailsNaming(const std::string& text) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
}

}  // namespace blindspot

/// Skips the test when a path of `shared` is absent; in CI, fails it.
#define REQUIRE_SHARED(relative)                                       \
  if (!blindspot::fs::exists(blindspot::shared(relative))) {           \
    if (std::getenv("CI")) FAIL() << "needs ../shared/" << (relative); \
    GTEST_SKIP() << "needs ../shared/" << (relative);                  \
  }
