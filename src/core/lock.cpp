#include "core/lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "core/error.h"

namespace blindspot {

FileLock::FileLock(const fs::path& path, Patience patience) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) throw Error("cannot make {}: {}", path.parent_path().string(), error.message());
  descriptor_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw Error("cannot write {}: {}", path.string(), std::strerror(errno));
  held_ = flock(descriptor_, patience == kWait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
  if (const int cause = errno; !held_ && cause != EWOULDBLOCK) {
    close(descriptor_);
    throw Error("cannot lock {}: {}; its file system must support flock", path.string(),
                std::strerror(cause));
  }
}

FileLock::~FileLock() {
  close(descriptor_);
}

}  // namespace blindspot
