#include "workspace/workspace.h"

#include <sqlite3.h>

#include "testing/support.h"

namespace blindspot {
namespace {

const ItemKey kKey("answer", {"question", 1});

TEST(Workspace, KeepsItemsWhenMoved) {
  const TempFolder folder;
  const Json value{0.1, "caf\xe9", 18'000'000'000'000'000'000ULL};
  Workspace(folder / "a", "grow").store(kKey, value);
  fs::rename(folder / "a", folder / "b");
  Workspace moved(folder / "b", "grow");
  EXPECT_EQ(moved.once(kKey, [] { return 0; }), value);
  EXPECT_FALSE(moved.find({"answer", {"question", 2}}));
}

TEST(Workspace, RedoesAnItemWhoseFileIsGone) {
  const TempFolder folder;
  Workspace workspace(folder.path(), "grow");
  const fs::path file = workspace.file(kKey, ".txt");
  int made = 0;
  const auto make = [&] {
    write_file(file, "x");
    return ++made;
  };
  workspace.once(kKey, file, make);
  EXPECT_EQ(workspace.once(kKey, file, make), 1);
  fs::remove(file);
  EXPECT_EQ(workspace.once(kKey, file, make), 2);
}

TEST(Workspace, SweepsUpAfterAKilledRun) {
  const TempFolder folder;
  const fs::path file = Workspace(folder.path(), "grow").file(kKey, ".txt");
  write_file(file, "whole");
  write_file(file.parent_path() / ".123.blindspot-part", "ha");
  const Workspace again(folder.path(), "grow");
  EXPECT_EQ(std::distance(fs::directory_iterator(file.parent_path()), {}), 1);
  EXPECT_EQ(read_file(file), "whole");
}

TEST(Workspace, RefusesOtherFoldersAndSecondUsers) {
  const TempFolder folder;
  write_file(folder / "mine/notes.txt", "keep");
  EXPECT_THAT([&] { Workspace(folder / "mine", "grow"); }, FailsNaming("already holds"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "mine"), {}), 1);
  {
    const Workspace first(folder / "run", "train");
    EXPECT_THAT([&] { Workspace(folder / "run", "train"); }, FailsNaming("in use"));
  }
  EXPECT_THAT([&] { Workspace(folder / "run", "grow"); }, FailsNaming("`train`"));
}

TEST(Workspace, RefusesANewerFormat) {
  const TempFolder folder;
  Workspace(folder.path(), "grow").store(kKey, 1);
  sqlite3* ledger = nullptr;
  sqlite3_open((folder / kLedgerName).c_str(), &ledger);
  sqlite3_exec(ledger, "PRAGMA user_version = 99", nullptr, nullptr, nullptr);
  sqlite3_close(ledger);
  EXPECT_THAT([&] { Workspace(folder.path(), "grow"); }, FailsNaming("format 99"));
}

}  // namespace
}  // namespace blindspot
