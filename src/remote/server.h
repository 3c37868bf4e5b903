#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <mutex>

#include "core/json.h"
#include "core/progress.h"
#include "remote/address.h"

namespace blindspot {

struct FormField {
  std::string name;
  std::string value;
  std::string png_name;  ///< If not empty, the value is a PNG file of this name.
};

/// A POST if it has a body or a form, and otherwise a GET.
struct Call {
  std::string path;  ///< After the server's URL.
  Json body;
  std::vector<FormField> form;
  std::map<std::string, std::string> query;
  /// Asked before a call is repeated: whether it took effect though its reply was lost.
  std::function<bool()> arrived;
};

/// A model server over HTTP. It waits and tries again where that may help, follows no redirect, and keeps its
/// secret out of every message. Any thread may call it.
class Server {
 public:
  /// Keeps `progress`, to tell of its waiting.
  Server(Address address, Progress& progress) : address_(std::move(address)), progress_(progress) {}

  const Address& address() const { return address_; }

  /// Hands the reply to `read`. If that throws, the reply counts as broken.
  void send(const Call& call, const std::function<void(const std::string&)>& read) const;
  void ask(const Call& call, const std::function<void(const Json&)>& read) const;
  /// Null if the server has no JSON there.
  Json probe(const std::string& path) const;

  /// Calls `work` for each index below `count`, so many at once as the address says, or else `usual`. After
  /// a failure it starts no more, lets the others finish, and rethrows.
  void for_each(std::size_t count, int usual, const std::function<void(std::size_t)>& work) const;

  /// The server's own words, made fit for a message.
  std::string quoted(std::string text) const;

 private:
  using Clock = std::chrono::steady_clock;
  struct Reply;

  Reply send_once(const Call& call) const;
  Reply persist(const Call& call, const std::function<void(const std::string&)>& read) const;
  void pause(const Reply& reply, int failures) const;

  Address address_;
  Progress& progress_;
  mutable std::atomic<bool> has_answered_ = false;
  mutable std::mutex mutex_;
  mutable Clock::time_point quiet_until_;  ///< What a server asks of one request holds for all.
};

/// The seed as every server takes it: from 1 to 2³¹ - 1. Some read 0 or less as "any".
int server_seed(std::uint64_t seed);

}  // namespace blindspot
