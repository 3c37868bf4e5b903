#include "workspace/workspace.h"

#include <sqlite3.h>

#include "core/disk.h"
#include "core/error.h"
#include "core/format_version.h"
#include "core/hash.h"
#include "core/packed.h"
#include "core/team.h"
#include "workspace/observer.h"

namespace blindspot {
namespace {

constexpr int kFormat = 1;
constexpr std::string_view kFiles = "work";

void require_same_work(const std::string& ids) {
  if (!team().agrees_on(ids))
    throw Error("the ranks disagree on what to do; they need the same files, release and kind of processor");
}

}  // namespace

ItemKey::ItemKey(std::string kind, const Json& inputs) : kind(std::move(kind)), id(digest(packed(inputs))) {}

void Workspace::check(const fs::path& folder) {
  if (!fs::exists(folder / kLedgerName)) require_empty_folder(folder);
}

Workspace::Workspace(const fs::path& folder, const std::string& command)
    : folder_(fs::absolute(folder)), ledger_(nullptr, sqlite3_close) {
  team().alone([&] {
    check(folder);
    if (!lock_.emplace(folder / kLedgerName, FileLock::kTry).held())
      throw Error("{} is in use by another run", folder.string());
    open(command);
  });
  if (!team().agrees_on(fs::exists(folder_ / kLedgerName) ? "there" : "missing"))
    throw Error("not every rank sees {}; it must be on a shared file system", folder.string());
}

void Workspace::open(const std::string& command) {
  remove_unfinished_files(folder_);
  sqlite3* opened = nullptr;
  // Our own lock is the only one. Without SQLite's own, the ledger needs no shared memory either, which
  // network file systems lack.
  sqlite3_open_v2((folder_ / kLedgerName).c_str(), &opened, SQLITE_OPEN_READWRITE, "unix-none");
  ledger_.reset(opened);
  query("PRAGMA locking_mode = EXCLUSIVE");

  require_known_format(folder_.native(), std::stoi(*query("PRAGMA user_version")), kFormat);
  query("PRAGMA journal_mode = WAL");
  query("PRAGMA synchronous = NORMAL");
  query("CREATE TABLE IF NOT EXISTS items (kind TEXT, id TEXT, value BLOB, PRIMARY KEY (kind, id))");
  query(fmt::format("PRAGMA user_version = {}", kFormat));

  if (const std::string owner = once({"command", {}}, [&] { return command; }); owner != command) {
    throw Error("{} already holds the results of `{}`; name a new or empty folder", folder_.string(), owner);
  }
  if (workspace_observer) workspace_observer(folder_);
}

bool Workspace::has_files() const {
  return fs::exists(folder_ / kFiles);
}

fs::path Workspace::file(const ItemKey& key, std::string_view extension) const {
  return folder_ / kFiles / key.kind / (key.id + std::string(extension));
}

std::optional<Json> Workspace::read(const Item& item) const {
  const auto bytes = query("SELECT value FROM items WHERE kind = CAST(? AS TEXT) AND id = CAST(? AS TEXT)",
                           {item.key.kind, item.key.id});
  if (!bytes || !(item.file.empty() || fs::exists(item.file))) return std::nullopt;
  return std::make_optional(Json::from_cbor(*bytes));
}

std::optional<Json> Workspace::finished(const Item& item) const {
  require_same_work(item.key.id);
  Json found = team().ask_leader([&] {
    std::optional<Json> value = read(item);
    return value ? Json::array({*std::move(value)}) : Json();
  });
  if (found.is_null()) return std::nullopt;
  return std::make_optional(std::move(found[0]));
}

std::optional<Json> Workspace::find(const ItemKey& key) const {
  return finished({key});
}

void Workspace::store(const ItemKey& key, const Json& value) {
  if (!ledger_) return;
  query("REPLACE INTO items VALUES (CAST(? AS TEXT), CAST(? AS TEXT), ?)", {key.kind, key.id, packed(value)});
}

Json Workspace::once(const ItemKey& key, const std::function<Json()>& make) {
  return once(key, {}, make);
}

Json Workspace::once(const ItemKey& key, const fs::path& file, const std::function<Json()>& make) {
  return team().ask_leader([&] { return together({key, file}, make); });
}

Json Workspace::together(const Item& item, const std::function<Json()>& make) {
  if (std::optional<Json> stored = finished(item)) return *std::move(stored);
  const Json value = make();
  store(item.key, value);
  return team().ask_leader([&] { return Json(value); });
}

std::vector<Json> Workspace::each(std::span<const Item> items, const Errand& errand,
                                  const std::function<Json(std::span<const std::size_t>)>& make) {
  std::string ids;
  for (const Item& item : items) ids += item.key.id;
  require_same_work(digest(ids));

  Json values = Json::array();
  const std::vector<std::size_t> missing = team().ask_leader([&] {
    Json indices = Json::array();
    for (const Item& item : items) {
      std::optional<Json> stored = read(item);
      if (!stored) indices.push_back(values.size());
      values.push_back(std::move(stored).value_or(Json()));
    }
    return indices;
  });
  std::size_t done = 0;
  const auto work = [&](Portion part) { return make(std::span(missing).subspan(part.first, part.count)); };
  team().deal(missing.size(), errand.batch, work, [&](Portion part, Json made) {
    for (std::size_t n = 0; n < part.count; ++n) {
      const std::size_t i = missing[part.first + n];
      store(items[i].key, values[i] = std::move(made.at(n)));
    }
    errand.progress.advance(errand.task, done += part.count, missing.size());
  });
  return std::move(team().ask_leader([&] { return std::move(values); }).get_ref<Json::array_t&>());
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
