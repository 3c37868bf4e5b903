#include "core/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "core/error.h"

namespace blindspot {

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

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) throw Error("cannot make {}: {}", path.parent_path().string(), error.message());

  const fs::path part = path.parent_path() / fmt::format(".{}.part", gettid());
  std::FILE* file = std::fopen(part.c_str(), "wb");
  bool written = file != nullptr;
  if (written) {
    written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    written = std::fclose(file) == 0 && written;
  }
  if (!written || std::rename(part.c_str(), path.c_str()) != 0) {
    const std::string cause = std::strerror(errno);
    fs::remove(part, error);
    throw Error("cannot write {}: {}", path.string(), cause);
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
