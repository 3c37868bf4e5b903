#include "testing/ranks.h"

#include "core/launch.h"
#include "testing/support.h"

namespace blindspot {
namespace {

/// The start of a shell command that runs a program as `ranks` ranks on this machine.
std::string mpirun(int ranks) {
  return fmt::format(
      "'{}' --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,sm --timeout 240 "
      "-n {}",
      BLINDSPOT_MPIRUN, ranks);
}

}  // namespace

bool on_ranks(int ranks) {
  if (std::getenv("PMIX_RANK") != nullptr) {
    Progress silent;
    join_team("", silent);
    std::atexit([] { leave_team(0); });
    return true;
  }
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const std::string command =
      fmt::format("OMP_NUM_THREADS=1 {} '{}' --gtest_brief=1 --gtest_filter={}.{}", mpirun(ranks),
                  fs::read_symlink("/proc/self/exe").string(), test.test_suite_name(), test.name());
  EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor)
  return false;
}

}  // namespace blindspot
