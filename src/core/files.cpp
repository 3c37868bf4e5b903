#include "core/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <random>

#include "core/disk.h"
#include "core/error.h"

namespace blindspot {
namespace {

constexpr std::string_view kUnfinished = ".blindspot-part";

Error cannot_write(const fs::path& path, int cause) {
  return Error("cannot write {}: {}", path.string(), std::strerror(cause));
}

// These two return errno, or 0.
int write_bytes(const fs::path& path, std::string_view bytes) {
  const auto create = [&] { return open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666); };
  int file = create();
  if (file < 0 && errno == ENOENT) {
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    if (error) return error.value();
    file = create();
  }
  if (file < 0) return errno;
  int cause = 0;
  while (cause == 0 && !bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) cause = errno;
    if (written > 0) bytes.remove_prefix(written);
  }
  return close(file) != 0 && cause == 0 ? errno : cause;
}

int flush(const fs::path& path, int (*sync)(int)) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return errno;
  // Some file systems cannot flush a folder.
  const int cause = sync(file) == 0 || errno == EINVAL ? 0 : errno;
  close(file);
  return cause;
}

}  // namespace

std::string read_file(const fs::path& path, std::uintmax_t max_bytes) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw Error("cannot read {}: {}", path.string(), error.message());
  if (size > max_bytes) throw Error("{} has {} bytes; the limit is {}", path.string(), size, max_bytes);

  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string bytes(size, '\0');
  if (!file || std::fread(bytes.data(), 1, size, file.get()) != size) {
    throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  }
  return bytes;
}

void write_staged_file(const fs::path& path, std::string_view bytes) {
  if (const int cause = write_bytes(path, bytes)) throw cannot_write(path, cause);
}

void flush_to_disk(const fs::path& file_or_folder) {
  if (const int cause = flush(file_or_folder, fs::is_directory(file_or_folder) ? syncfs : fsync))
    throw cannot_write(file_or_folder, cause);
}

void write_file(const fs::path& path, std::string_view bytes) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  // A process id would not tell machines apart that share the folder.
  thread_local std::random_device names;
  const fs::path part = folder / fmt::format(".{:x}{:x}{}", names(), names(), kUnfinished);
  int cause = write_bytes(part, bytes);
  if (cause == 0) cause = flush(part, fdatasync);
  if (cause == 0 && std::rename(part.c_str(), path.c_str()) != 0) cause = errno;
  if (cause == 0) cause = flush(folder, fsync);
  if (cause == 0) return;
  std::error_code ignored;
  fs::remove(part, ignored);
  throw cannot_write(path, cause);
}

void remove_unfinished_files(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().native().ends_with(kUnfinished)) fs::remove(entry.path());
  }
}

void require_empty_folder(const fs::path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw Error("{} already holds something else; name a new or empty folder", folder.string());
  }
}

void make_empty_folder(const fs::path& folder) {
  require_empty_folder(folder);
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Error("cannot make {}: {}", folder.string(), error.message());
}

}  // namespace blindspot
