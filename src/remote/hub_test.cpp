#include "remote/hub.h"

#include <httplib.h>

#include <thread>

#include "testing/support.h"

namespace blindspot {
namespace {

/// A hub on loopback with one file, which it sends on to a second server as the real one does to its CDN.
class Hub : public testing::Test {
 protected:
  void SetUp() override {
    const int storage_port = storage.bind_to_any_port("127.0.0.1");
    storage.Get("/blob", [this](const httplib::Request& request, httplib::Response& response) {
      ranges.push_back(request.get_header_value("Range"));
      storage_saw_token |= request.has_header("Authorization");
      response.set_content_provider(content.size(), "application/octet-stream",
                                    [this](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
                                      const bool breaks = std::exchange(break_once, false);
                                      sink.write(content.data() + offset, breaks ? length / 2 : length);
                                      return !breaks;
                                    });
    });
    hub.Get("/org/model/resolve/main/w.bin",
            [=, this](const httplib::Request& request, httplib::Response& response) {
              token = request.get_header_value("Authorization");
              response.set_header("X-Repo-Commit", "c0ffee");
              response.set_header("X-Linked-Etag", etag);
              response.set_header("X-Linked-Size", std::to_string(content.size()));
              response.set_redirect(fmt::format("http://127.0.0.1:{}/blob", storage_port));
            });
    setenv("HF_ENDPOINT", fmt::format("http://127.0.0.1:{}", hub.bind_to_any_port("127.0.0.1")).c_str(), 1);
    setenv("HF_HUB_CACHE", cache.path().c_str(), 1);
    setenv("HF_TOKEN", "secret", 1);
    unsetenv("HF_HUB_OFFLINE");
    for (httplib::Server* server : {&hub, &storage}) {
      threads.emplace_back([server] { server->listen_after_bind(); });
      server->wait_until_ready();
    }
  }
  void TearDown() override {
    hub.stop();
    storage.stop();
  }
  fs::path fetch() { return model_file("org/model", "w.bin", progress); }

  const std::string content = std::string(5000, 'a') + std::string(5000, 'b');
  std::string etag = "\"abc123\"";
  bool break_once = false;
  bool storage_saw_token = false;
  std::string token;
  std::vector<std::string> ranges;
  TempFolder cache;
  Progress progress;
  httplib::Server hub, storage;
  std::vector<std::jthread> threads;
};

TEST_F(Hub, FillsTheStandardCacheAndThenWorksOffline) {
  EXPECT_EQ(fetch(), cache / "models--org--model/snapshots/c0ffee/w.bin");
  EXPECT_EQ(read_file(cache / "models--org--model/blobs/abc123"), content);
  setenv("HF_HUB_OFFLINE", "1", 1);
  EXPECT_EQ(read_file(fetch()), content);
  EXPECT_EQ(ranges.size(), 1);
}

TEST_F(Hub, ResumesWhereItBrokeOff) {
  break_once = true;
  EXPECT_EQ(read_file(fetch()), content);
  EXPECT_THAT(ranges, testing::ElementsAre("", "bytes=5000-"));
}

TEST_F(Hub, SendsTheTokenToTheHubAlone) {
  fetch();
  EXPECT_EQ(token, "Bearer secret");
  EXPECT_FALSE(storage_saw_token);
}

TEST_F(Hub, OfflineSaysWhatToFetch) {
  setenv("HF_HUB_OFFLINE", "1", 1);
  EXPECT_THAT([&] { fetch(); }, FailsNaming("/org/model/resolve/main/w.bin into a folder"));
}

TEST_F(Hub, RefusesAPathAsAnEtag) {
  etag = "../../elsewhere";
  EXPECT_THAT([&] { fetch(); }, FailsNaming("not a hub's"));
}

TEST_F(Hub, TakesAFolderAndReportsMissingFiles) {
  write_file(cache / "local/w.bin", "x");
  EXPECT_EQ(model_file(cache / "local", "w.bin", progress), cache / "local/w.bin");
  EXPECT_FALSE(find_model_file("org/model", "other.bin", progress));
}

}  // namespace
}  // namespace blindspot
