#include "workspace/workspace.h"

#include <sqlite3.h>

#include "core/disk.h"
#include "core/error.h"
#include "core/hash.h"
#include "workspace/observer.h"

namespace blindspot {
namespace {

constexpr int kFormat = 1;
constexpr std::string_view kFiles = "work";

/// CBOR keeps every bit of a number, and every byte of a file name.
std::string encode(const Json& value) {
  std::string bytes;
  Json::to_cbor(value, bytes);
  return bytes;
}

fs::path checked_ledger(const fs::path& folder) {
  Workspace::check(folder);
  return folder / kLedgerName;
}

}  // namespace

ItemKey::ItemKey(std::string kind, const Json& inputs) : kind(std::move(kind)), id(digest(encode(inputs))) {}

void Workspace::check(const fs::path& folder) {
  if (!fs::exists(folder / kLedgerName)) require_empty_folder(folder);
}

Workspace::Workspace(const fs::path& folder, const std::string& command)
    : folder_(fs::absolute(folder)),
      lock_(checked_ledger(folder), FileLock::kTry),
      ledger_(nullptr, sqlite3_close) {
  if (!lock_.held()) throw Error("{} is in use by another run", folder.string());
  remove_unfinished_files(folder_);
  sqlite3* opened = nullptr;
  // The lock above is the only one. Without SQLite's own, the ledger needs no shared memory either, which
  // network file systems lack.
  sqlite3_open_v2((folder_ / kLedgerName).c_str(), &opened, SQLITE_OPEN_READWRITE, "unix-none");
  ledger_.reset(opened);
  query("PRAGMA locking_mode = EXCLUSIVE");

  if (const int format = std::stoi(*query("PRAGMA user_version")); format > kFormat) {
    throw Error("{} has format {}, and this release reads up to {}", folder.string(), format, kFormat);
  }
  query("PRAGMA journal_mode = WAL");
  query("PRAGMA synchronous = NORMAL");
  query("CREATE TABLE IF NOT EXISTS items (kind TEXT, id TEXT, value BLOB, PRIMARY KEY (kind, id))");
  query(fmt::format("PRAGMA user_version = {}", kFormat));

  if (const std::string owner = once({"command", {}}, [&] { return command; }); owner != command) {
    throw Error("{} already holds the results of `{}`; name a new or empty folder", folder.string(), owner);
  }
  if (workspace_observer) workspace_observer(folder_);
}

bool Workspace::has_files() const {
  return fs::exists(folder_ / kFiles);
}

fs::path Workspace::file(const ItemKey& key, std::string_view extension) const {
  return folder_ / kFiles / key.kind / (key.id + std::string(extension));
}

std::optional<Json> Workspace::find(const ItemKey& key) const {
  const auto bytes = query("SELECT value FROM items WHERE kind = CAST(? AS TEXT) AND id = CAST(? AS TEXT)",
                           {key.kind, key.id});
  if (!bytes) return std::nullopt;
  return std::make_optional(Json::from_cbor(*bytes));
}

void Workspace::store(const ItemKey& key, const Json& value) {
  query("REPLACE INTO items VALUES (CAST(? AS TEXT), CAST(? AS TEXT), ?)", {key.kind, key.id, encode(value)});
}

Json Workspace::once(const ItemKey& key, const std::function<Json()>& make) {
  return once(key, folder_, make);
}

Json Workspace::once(const ItemKey& key, const fs::path& file, const std::function<Json()>& make) {
  if (std::optional<Json> stored = find(key); stored && fs::exists(file)) return *std::move(stored);
  Json value = make();
  store(key, value);
  return value;
}

std::optional<std::string> Workspace::query(const std::string& sql,
                                            std::initializer_list<std::string_view> values) const {
  const std::scoped_lock lock(mutex_);
  sqlite3_stmt* prepared = nullptr;
  int status = sqlite3_prepare_v2(ledger_.get(), sql.c_str(), -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
  int position = 0;
  for (const std::string_view value : values) {
    if (status == SQLITE_OK)
      status = sqlite3_bind_blob64(prepared, ++position, value.data(), value.size(), SQLITE_STATIC);
  }
  if (status == SQLITE_OK) status = sqlite3_step(prepared);

  if (status == SQLITE_DONE) return std::nullopt;
  if (status != SQLITE_ROW)
    throw Error("{}: {}", (folder_ / kLedgerName).string(), sqlite3_errmsg(ledger_.get()));
  const auto* cell = static_cast<const char*>(sqlite3_column_blob(prepared, 0));
  return std::string(cell, cell + sqlite3_column_bytes(prepared, 0));
}

}  // namespace blindspot
