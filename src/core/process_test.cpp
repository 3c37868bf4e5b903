#include "core/process.h"

#include "testing/support.h"

namespace blindspot {
namespace {

using testing::ElementsAre;

TEST(Process, SplitsWordsAsAShellWould) {
  EXPECT_THAT(split_command(" run\t'my file' --name=\"a \\\"b\\\" \\c\" '' x\\ y \\\n '$a;' {out}/é"),
              ElementsAre("run", "my file", R"(--name=a "b" \c)", "", "x y", "$a;", "{out}/é"));
  EXPECT_THAT([] { split_command("a && b"); }, FailsNaming("without a shell"));
  EXPECT_THAT([] { split_command("a 'b"); }, FailsNaming("never closed"));
  EXPECT_THAT([] { split_command(" "); }, FailsNaming("empty"));
}

TEST(Process, PassesWordsAsTheyAreAndSaysHowAProgramEnded) {
  const TempFolder folder;
  const fs::path log = folder / "log";
  EXPECT_EQ(run_program({"echo", "$HOME; *"}, log), "");
  EXPECT_EQ(read_file(log), "$HOME; *\n");
  EXPECT_EQ(run_program({"sh", "-c", "echo one; echo two >&2; exit 3"}, log), "ended with status 3");
  EXPECT_EQ(read_file(log), "one\ntwo\n");
  EXPECT_THAT(run_program({"sh", "-c", "kill -KILL $$"}, log), testing::HasSubstr("signal 9"));
  EXPECT_THAT([&] { run_program({folder / "absent"}, log); }, FailsNaming("No such file"));
}

TEST(Process, ALogsLastLinesHaveNoColoursOrOldProgress) {
  const TempFolder folder;
  write_file(folder / "log", std::string(100'000, 'x') + "\nold\n10%\r\x1b[K90%\r\n\n\x1b[31merror\x1b[0m");
  EXPECT_THAT(last_lines(folder / "log", 2), ElementsAre("90%", "error"));
}

}  // namespace
}  // namespace blindspot
