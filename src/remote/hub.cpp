#include "remote/hub.h"

#include <cpr/cpr.h>

#include <fstream>
#include <regex>

#include "core/disk.h"
#include "core/error.h"
#include "core/lock.h"
#include "remote/environment.h"

namespace blindspot {
namespace {

constexpr int kDownloadAttempts = 4;

fs::path hub_home() {
  return variable("HF_HOME", cache_home() / "huggingface");
}

/// The first word of a file; nothing if there is no file.
std::string first_word(const fs::path& path) {
  std::string word;
  std::ifstream(path) >> word;
  return word;
}

/// One file of one model: where it is on the hub, and where it goes in the cache.
class HubFile {
 public:
  HubFile(const std::string& model, const std::string& file)
      : model_(model),
        file_(file),
        endpoint_(
            std::regex_replace(variable("HF_ENDPOINT", "https://huggingface.co"), std::regex("/+$"), "")),
        url_(fmt::format("{}/{}/resolve/main/{}", endpoint_, model, file)),
        cache_(variable("HF_HUB_CACHE", hub_home() / "hub")),
        repository_(cache_ / ("models--" + std::regex_replace(model, std::regex("/"), "--"))),
        commit_(first_word(repository_ / "refs/main")) {}

  std::optional<fs::path> find(Progress& progress) {
    if (!commit_.empty() && fs::exists(snapshot())) return snapshot();
    if (!commit_.empty() && fs::exists(absence())) return std::nullopt;
    if (std::regex_match(variable("HF_HUB_OFFLINE"), std::regex("1|on|yes|true", std::regex::icase))) {
      throw unavailable("HF_HUB_OFFLINE is set");
    }

    cpr::Response head = describe();
    if (head.status_code == 404 && head.header["x-error-code"] == "EntryNotFound") {
      set_commit(head.header["x-repo-commit"]);
      write_file(absence(), "");
    }
    if (head.status_code == 404) return std::nullopt;
    if (head.error || head.status_code >= 400) throw unavailable(cause(head));

    // For a large file the hub answers with a redirect, and describes its target in headers of its own.
    const auto header = [&](const char* linked, const char* plain) {
      return head.header.contains(linked) ? head.header[linked] : head.header[plain];
    };
    const std::string etag = std::regex_replace(header("x-linked-etag", "etag"), std::regex("^W/|\""), "");
    const fs::path blob = repository_ / "blobs" / checked_name(etag);
    const FileLock lock(cache_ / ".locks" / repository_.filename() / (etag + ".lock"), FileLock::kWait);
    if (!fs::exists(blob))
      download(blob, std::strtoull(header("x-linked-size", "content-length").c_str(), nullptr, 10), progress);

    set_commit(head.header["x-repo-commit"]);
    fs::create_directories(snapshot().parent_path());
    if (!fs::exists(snapshot())) {
      fs::remove(snapshot());  // A link whose blob was deleted.
      fs::create_symlink(blob.lexically_relative(snapshot().parent_path()), snapshot());
    }
    return snapshot();
  }

 private:
  fs::path snapshot() const { return repository_ / "snapshots" / commit_ / file_; }
  fs::path absence() const { return repository_ / ".no_exist" / commit_ / file_; }

  Error unavailable(const std::string& why) const {
    return Error("cannot get {} of {}: {}. Fetch {} into a folder, and name that folder instead", file_,
                 model_, why, url_);
  }

  static std::string cause(const cpr::Response& response) {
    if (response.status_code == 401 || response.status_code == 403) {
      return fmt::format("the hub answered {}; a private or gated model needs HF_TOKEN",
                         response.status_code);
    }
    return response.error ? response.error.message : fmt::format("the hub answered {}", response.status_code);
  }

  /// A name from the server that becomes part of a path.
  std::string checked_name(const std::string& name) const {
    if (!std::regex_match(name, std::regex("[-\\w]{1,128}"))) throw unavailable("the reply is not a hub's");
    return name;
  }

  void set_commit(const std::string& commit) {
    commit_ = checked_name(commit);
    write_file(repository_ / "refs/main", commit_);
  }

  void configure(cpr::Session& session) const {
    session.SetUrl(cpr::Url{url_});
    session.SetAcceptEncoding({cpr::AcceptEncodingMethods::disabled});
    // libcurl keeps a bearer token from any other host that it is sent on to.
    const std::string token =
        variable("HF_TOKEN", first_word(variable("HF_TOKEN_PATH", hub_home() / "token")));
    if (!token.empty()) session.SetBearer(cpr::Bearer{token});
    const std::chrono::seconds patience(
        std::strtol(variable("HF_HUB_DOWNLOAD_TIMEOUT", "10").c_str(), nullptr, 10));
    session.SetConnectTimeout(cpr::ConnectTimeout(patience));
    session.SetLowSpeed(cpr::LowSpeed(1, patience));
    trust_named_authorities(session);
  }

  /// The hub's headers for the file, following only the redirects that stay on the hub.
  cpr::Response describe() const {
    cpr::Session session;
    configure(session);
    session.SetRedirect(cpr::Redirect(false));
    cpr::Response head = session.Head();
    for (int hop = 0; hop < 5 && head.status_code / 100 == 3 && head.header["location"].starts_with('/');
         ++hop) {
      session.SetUrl(cpr::Url{endpoint_ + head.header["location"]});
      head = session.Head();
    }
    return head;
  }

  /// Appends what one request brings to `partial`. Returns why it broke off, or nothing.
  std::string resume(const fs::path& partial, std::uintmax_t size, Progress& progress) const {
    std::ofstream out(partial, std::ios::binary | std::ios::app);
    std::uintmax_t have = fs::file_size(partial);
    if (have >= size) return "";

    cpr::Session session;
    configure(session);
    if (have > 0) session.SetRange(cpr::Range{static_cast<cpr::cpr_off_t>(have), std::nullopt});
    bool started = false;
    cpr::Response response = session.Download(cpr::WriteCallback([&](std::string_view bytes, std::intptr_t) {
      long status = 0;
      curl_easy_getinfo(session.GetCurlHolder()->handle, CURLINFO_RESPONSE_CODE, &status);
      if (status >= 300) return true;
      // A server that ignores the range sends the whole file.
      if (!std::exchange(started, true) && status == 200) fs::resize_file(partial, have = 0);
      have += bytes.size();
      progress.advance("Downloading " + model_ + " (MB)", have >> 20, size >> 20);
      return out.write(bytes.data(), bytes.size()).good();
    }));
    if (!out.flush()) throw Error("cannot write {}: {}", partial.string(), std::strerror(errno));
    return response.error || response.status_code >= 400 ? cause(response) : "";
  }

  void download(const fs::path& blob, std::uintmax_t size, Progress& progress) const {
    const fs::path partial = blob.string() + ".incomplete";
    fs::create_directories(partial.parent_path());
    std::string failure = resume(partial, size, progress);
    for (int attempt = 1; attempt < kDownloadAttempts && !failure.empty(); ++attempt)
      failure = resume(partial, size, progress);
    if (!failure.empty()) throw unavailable(failure);
    if (size == 0 || fs::file_size(partial) != size) {
      fs::remove(partial);
      throw unavailable("it does not have the size that the hub announced");
    }
    flush_to_disk(partial);
    fs::rename(partial, blob);
  }

  std::string model_, file_, endpoint_, url_;
  fs::path cache_, repository_;
  std::string commit_;
};

}  // namespace

std::optional<fs::path> find_model_file(const std::string& model, const std::string& file,
                                        Progress& progress) {
  if (fs::is_directory(model)) {
    const fs::path path = fs::path(model) / file;
    return fs::exists(path) ? std::optional(path) : std::nullopt;
  }
  if (!std::regex_match(model, std::regex(R"(\w[-.\w]{0,95}/\w[-.\w]{0,95})"))) {
    throw Error("{} is neither a folder nor a Hugging Face id", model);
  }
  return HubFile(model, file).find(progress);
}

fs::path model_file(const std::string& model, const std::string& file, Progress& progress) {
  const std::optional<fs::path> path = find_model_file(model, file, progress);
  if (!path) throw Error("there is no {} in {}, as a folder or on Hugging Face", file, model);
  return *path;
}

}  // namespace blindspot
