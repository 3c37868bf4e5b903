#pragma once

#include "core/files.h"

namespace blindspot {

/// An exclusive lock on a file, which the system lets go of however its holder ends.
class FileLock {
 public:
  enum Patience { kWait, kTry };

  FileLock(const fs::path& path, Patience patience);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  /// False if `kTry` found it taken.
  bool held() const { return held_; }

 private:
  int descriptor_;
  bool held_;
};

}  // namespace blindspot
