#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "core/json.h"
#include "core/lock.h"
#include "core/progress.h"

struct sqlite3;

namespace blindspot {

/// The name of a piece of work: its kind, and a digest of everything that its result depends on.
struct ItemKey {
  ItemKey(std::string kind, const Json& inputs);

  std::string kind;
  std::string id;
};

/// A piece of work, and the file that it writes, if any. It is done again if that has been deleted.
struct Item {
  ItemKey key;
  fs::path file;
};

/// How many items are made and stored together at most, and what the progress line calls that.
struct Errand {
  std::size_t batch;
  Progress& progress;
  std::string task;
};

/// The folder of a run: a ledger of finished work, that work's files, and the results.
///
/// An item is stored only after its files are whole, and paths are never stored, so a run may be killed at
/// any moment, and its folder may be moved. All ranks of a team make the same calls, from one thread, and
/// only the leader opens the ledger.
class Workspace {
 public:
  /// Opens the workspace of `command` in `folder`, or starts one if the folder is new or empty.
  /// Refuses any other folder, and one that another process has open.
  Workspace(const fs::path& folder, const std::string& command);

  /// Throws if `folder` holds something that is no workspace. Changes nothing.
  static void check(const fs::path& folder);

  const fs::path& folder() const { return folder_; }
  /// False until some work has been done.
  bool has_files() const;
  /// Where an item's file belongs.
  fs::path file(const ItemKey& key, std::string_view extension) const;

  std::optional<Json> find(const ItemKey& key) const;
  void store(const ItemKey& key, const Json& value);
  /// The stored value, or else what `make` returns, which is then stored. The leader calls it, alone.
  Json once(const ItemKey& key, const std::function<Json()>& make);
  /// The same where `make` also writes `file`.
  Json once(const ItemKey& key, const fs::path& file, const std::function<Json()>& make);
  /// The same for work that the ranks do together, such as training. The leader's value counts.
  Json together(const Item& item, const std::function<Json()>& make);
  /// The value of each item. The missing ones are dealt to the ranks and stored as they come: `make` gets the
  /// indices of a few, and returns the list of their values.
  std::vector<Json> each(std::span<const Item> items, const Errand& errand,
                         const std::function<Json(std::span<const std::size_t>)>& make);

 private:
  void open(const std::string& command);
  /// On the leader.
  std::optional<Json> read(const Item& item) const;
  /// What the leader reads.
  std::optional<Json> finished(const Item& item) const;
  /// Runs one statement, and returns the first cell of its result, if any.
  std::optional<std::string> query(const std::string& sql,
                                   std::initializer_list<std::string_view> values = {}) const;

  fs::path folder_;
  std::optional<FileLock> lock_;
  mutable std::mutex mutex_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> ledger_;
};

}  // namespace blindspot
