#include "remote/server.h"

#include <cpr/session.h>

#include <thread>

#include "core/duration.h"
#include "core/error.h"
#include "core/parse_json.h"
#include "dataset/text.h"
#include "remote/environment.h"

namespace blindspot {

enum class Outcome { done, busy, broken, refused };

namespace {

using Seconds = std::chrono::duration<double>;

/// Each wait is twice the last, so a busy server gets two minutes in all.
constexpr Seconds kFirstWait{0.25}, kLongestWait{900};
constexpr int kBusyRetries = 9;
/// A bad request often gets a 500 too, and each try may cost an image.
constexpr int kBrokenRetries = 3;
constexpr double kSecondsToConnect = 10, kSecondsToGet = 60;
constexpr curl_off_t kMaxReplyBytes = 256 << 20;

std::chrono::milliseconds milliseconds(double seconds) {
  return std::chrono::ceil<std::chrono::milliseconds>(Seconds(seconds));
}

Outcome outcome_of(cpr::ErrorCode code, bool has_answered) {
  using enum cpr::ErrorCode;
  if (code == FILESIZE_EXCEEDED || code == PEER_FAILED_VERIFICATION) return Outcome::refused;
  // A server that was there is probably starting again; one that never was is probably mistyped.
  if (code == COULDNT_CONNECT || code == COULDNT_RESOLVE_HOST || code == SSL_CONNECT_ERROR)
    return has_answered ? Outcome::busy : Outcome::refused;
  return Outcome::broken;
}

Outcome outcome_of(long status) {
  if (status / 100 == 2) return Outcome::done;
  if (status == 408 || status == 429 || (status >= 502 && status <= 504)) return Outcome::busy;
  return status >= 500 && status != 501 ? Outcome::broken : Outcome::refused;
}

cpr::Response transfer(cpr::Session& session, const Call& call) {
  cpr::Parameters query;
  for (const auto& [name, value] : call.query) query.Add({name, value});
  session.SetParameters(query);
  if (!call.body.is_null()) {
    session.UpdateHeader({{"Content-Type", "application/json"}});
    session.SetBody(cpr::Body(compact(call.body)));
    return session.Post();
  }
  if (call.form.empty()) return session.Get();
  std::vector<cpr::Part> parts;
  parts.reserve(call.form.size());
  for (const auto& [name, value, png_name] : call.form) {
    parts.push_back(png_name.empty()
                        ? cpr::Part(name, value)
                        : cpr::Part(name, cpr::Buffer(value.begin(), value.end(), png_name), "image/png"));
  }
  session.SetMultipart(cpr::Multipart(parts));
  return session.Post();
}

}  // namespace

struct Server::Reply {
  Outcome outcome = Outcome::done;
  long status = 0;
  std::string text;  ///< The body; or, unless it is done, what went wrong.
  Seconds retry_after{0};
};

Server::Reply Server::send_once(const Call& call) const {
  cpr::Session session;
  CURL* const handle = session.GetCurlHolder()->handle;
  session.SetUrl(cpr::Url{address_.url + call.path});
  session.SetRedirect(cpr::Redirect(false));
  // What is meant for this machine must not go by way of http_proxy.
  if (address_.is_loopback()) session.SetProxies({{"http", ""}, {"https", ""}});
  if (!address_.secret.empty())
    session.SetHeader({{"Authorization", address_.scheme + ' ' + address_.secret}});
  trust_named_authorities(session);
  const bool gets = call.body.is_null() && call.form.empty();
  session.SetConnectTimeout(milliseconds(kSecondsToConnect));
  session.SetTimeout(milliseconds(gets ? std::min(kSecondsToGet, address_.timeout) : address_.timeout));
  curl_easy_setopt(handle, CURLOPT_MAXFILESIZE_LARGE, kMaxReplyBytes);

  cpr::Response response = transfer(session, call);
  if (response.error)
    return {outcome_of(response.error.code, has_answered_), 0,
            "gave no whole reply: " + response.error.message};
  has_answered_ = true;
  curl_off_t retry_after = 0;  // libcurl reads both its forms, seconds and a date.
  curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &retry_after);
  Reply reply{outcome_of(response.status_code), response.status_code, std::move(response.text),
              Seconds(retry_after)};
  if (reply.status == 401 || reply.status == 403) {
    // Such a reply may quote a part of the key.
    reply.text = fmt::format("answered {}: {}", reply.status,
                             address_.secret.empty() ? "put its key in a variable, and add #key=THE_VARIABLE"
                                                     : "it does not accept the key");
  } else if (reply.status / 100 == 3) {
    reply.text =
        fmt::format("redirects to {}; name that if you trust it", quoted(response.header["location"]));
  } else if (reply.outcome != Outcome::done) {
    reply.text = fmt::format("answered {}: {}", reply.status, quoted(reply.text));
  }
  return reply;
}

void Server::pause(const Reply& reply, int failures) const {
  const Seconds wait = std::max(reply.retry_after, kFirstWait * (1 << (failures - 1)));
  if (wait > kLongestWait)
    throw Error("{} {}; it asks for a wait of {}", address_.url, reply.text, format_duration(wait.count()));
  progress_.warn(fmt::format("{} {}; trying again in {:g} s", address_.url, reply.text, wait.count()));
  const std::scoped_lock lock(mutex_);
  quiet_until_ = std::max(quiet_until_, Clock::now() + milliseconds(wait.count()));
}

Server::Reply Server::persist(const Call& call, const std::function<void(const std::string&)>& read) const {
  for (int busy = 0, broken = 0;;) {
    std::unique_lock lock(mutex_);
    const Clock::time_point start = quiet_until_;
    lock.unlock();
    std::this_thread::sleep_until(start);
    if (busy + broken > 0 && call.arrived && call.arrived()) return {};

    Reply reply = send_once(call);
    try {
      if (reply.outcome == Outcome::done) read(reply.text);
    } catch (const std::exception& fault) {
      reply = {Outcome::broken, reply.status, "gave a reply that cannot be read: " + quoted(fault.what())};
    }
    if (reply.outcome == Outcome::done || reply.outcome == Outcome::refused) return reply;
    const int failures = ++(reply.outcome == Outcome::busy ? busy : broken);
    if (busy > kBusyRetries || broken > kBrokenRetries) return reply;
    pause(reply, failures);
  }
}

void Server::send(const Call& call, const std::function<void(const std::string&)>& read) const {
  const Reply reply = persist(call, read);
  if (reply.outcome != Outcome::done) throw Error("{}{} {}", address_.url, call.path, reply.text);
}

void Server::ask(const Call& call, const std::function<void(const Json&)>& read) const {
  send(call, [&](const std::string& text) { read(parse_json(text)); });
}

Json Server::probe(const std::string& path) const {
  Json value;
  // A web front end answers any path with its page.
  const Reply reply = persist({path}, [&](const std::string& text) {
    if (trimmed(text).starts_with('{') || trimmed(text).starts_with('[')) value = parse_json(text);
  });
  if (reply.outcome != Outcome::done && reply.status != 404 && reply.status != 405)
    throw Error("{}{} {}", address_.url, path, reply.text);
  return value;
}

void Server::for_each(std::size_t count, int usual, const std::function<void(std::size_t)>& work) const {
  std::atomic<std::size_t> next = 0;
  std::exception_ptr failure;
  std::once_flag failed;
  const auto take_turns = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  };
  std::vector<std::jthread> threads(std::min<std::size_t>(count, address_.parallel.value_or(usual)));
  for (std::jthread& thread : threads) thread = std::jthread(take_turns);
  threads.clear();
  if (failure) std::rethrow_exception(failure);
}

std::string Server::quoted(std::string text) const {
  constexpr std::size_t kLongest = 500;
  const std::string& secret = address_.secret;
  text.resize(std::min(text.size(), kLongest + secret.size()));
  for (std::size_t at = 0; !secret.empty() && (at = text.find(secret, at)) != std::string::npos;
       at += secret.size()) {
    text.replace(at, secret.size(), secret.size(), '*');
  }
  text.resize(std::min(text.size(), kLongest));
  return one_line(text);
}

int server_seed(std::uint64_t seed) {
  constexpr std::uint64_t kSeeds = std::numeric_limits<int>::max();
  return seed % kSeeds == 0 ? kSeeds : seed % kSeeds;
}

}  // namespace blindspot
