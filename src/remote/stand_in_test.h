#pragma once

#include <httplib.h>

#include <deque>
#include <thread>

#include "core/json.h"
#include "testing/support.h"

namespace blindspot {

/// A server on loopback that can be told to fail.
class StandIn {
 public:
  enum class Fault { none, too_many, internal, half_a_reply, silence };
  using Request = httplib::Request;
  using Response = httplib::Response;
  using Handler = std::function<void(const Request&, Response&)>;

  StandIn() : port_(http_.bind_to_any_port("127.0.0.1")) {
    // As FastAPI does with a field that is missing or of the wrong type.
    http_.set_exception_handler([](const Request&, Response& response, const std::exception_ptr& thrown) {
      try {
        std::rethrow_exception(thrown);
      } catch (const std::exception& error) {
        reply(response, {{"detail", error.what()}}, 422);
      }
    });
  }
  ~StandIn() { http_.stop(); }

  static void reply(Response& response, const Json& body, int status = 200) {
    response.status = status;
    response.set_content(body.dump(), "application/json");
  }

  void get(const std::string& path, Handler handler) { http_.Get(path, std::move(handler)); }
  void get(const std::string& path, const Json& body) {
    get(path, Handler([body](const Request&, Response& response) { reply(response, body); }));
  }
  /// Requests here meet the faults, one each.
  void post(const std::string& path, Handler handler) {
    http_.Post(path, [this, handler = std::move(handler)](const Request& request, Response& response) {
      serve(handler, request, response);
    });
  }

  /// Starts it, if need be.
  std::string url() {
    if (!thread_.joinable()) thread_ = std::jthread([this] { http_.listen_after_bind(); });
    http_.wait_until_ready();
    return fmt::format("http://127.0.0.1:{}", port_);
  }

  std::deque<Fault> faults;
  std::string retry_after = "0";
  std::string authorization;  ///< Of the last POST.
  std::atomic<int> posts = 0, most_at_once = 0;

 private:
  void serve(const Handler& handler, const Request& request, Response& response) {
    using namespace std::chrono_literals;
    ++posts;
    const int now = ++at_once_;
    std::this_thread::sleep_for(10ms);
    std::unique_lock lock(mutex_);
    most_at_once = std::max<int>(most_at_once, now);
    --at_once_;
    authorization = request.get_header_value("Authorization");
    const Fault fault = faults.empty() ? Fault::none : faults.front();
    if (!faults.empty()) faults.pop_front();

    if (fault == Fault::too_many) {
      response.set_header("Retry-After", retry_after);
      return reply(response, {{"error", "slow down"}}, 429);
    }
    if (fault == Fault::internal) return reply(response, {{"error", "it broke; got " + authorization}}, 500);
    if (fault == Fault::silence) {
      lock.unlock();
      while (!request.is_connection_closed()) std::this_thread::sleep_for(20ms);
      return;
    }
    handler(request, response);
    if (fault != Fault::half_a_reply) return;
    const std::string body = std::exchange(response.body, "");
    response.set_content_provider(body.size(), "application/json",
                                  [body](std::size_t, std::size_t length, httplib::DataSink& sink) {
                                    sink.write(body.data(), length / 2);
                                    return false;
                                  });
  }

  std::mutex mutex_;
  std::atomic<int> at_once_ = 0;
  httplib::Server http_;
  int port_;
  std::jthread thread_;
};

}  // namespace blindspot
