#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/json.h"
#include "core/lock.h"

struct sqlite3;

namespace blindspot {

/// The name of a piece of work: its kind, and a digest of everything that its result depends on.
struct ItemKey {
  ItemKey(std::string kind, const Json& inputs);

  std::string kind;
  std::string id;
};

/// The folder of a run: a ledger of finished work, that work's files, and the results.
///
/// An item is stored only after its files are whole, and paths are never stored, so a run may be killed at
/// any moment, and its folder may be moved. Any thread may call it.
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
  /// The stored value, or else what `make` returns, which is then stored.
  Json once(const ItemKey& key, const std::function<Json()>& make);
  /// The same where `make` also writes `file`, and so is called again if that has been deleted.
  Json once(const ItemKey& key, const fs::path& file, const std::function<Json()>& make);

 private:
  /// Runs one statement, and returns the first cell of its result, if any.
  std::optional<std::string> query(const std::string& sql,
                                   std::initializer_list<std::string_view> values = {}) const;

  fs::path folder_;
  FileLock lock_;
  mutable std::mutex mutex_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> ledger_;
};

}  // namespace blindspot
