#include "core/launch.h"

#include <cstdlib>

#include "core/error.h"
#include "core/module.h"
#include "core/team.h"

namespace blindspot {
namespace {

constexpr const char* kSwitch = "BLINDSPOT_MPI";

Link* opened_link = nullptr;

int launched_ranks() {
  if (const char* wanted = std::getenv(kSwitch); wanted != nullptr && std::string_view(wanted) == "0")
    return 1;
  // Unlike SLURM_NTASKS, Slurm's is not set in a batch script itself. The last is that of MPICH's launcher.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS", "PMI_SIZE"}) {
    if (const char* count = std::getenv(name)) return std::strtol(count, nullptr, 10);
  }
  return 1;
}

}  // namespace

void join_team(const std::string& job, Progress& progress) {
  const int ranks = launched_ranks();
  if (ranks <= 1) return;
  // Open MPI would start each task as a job of its own.
  if (std::getenv("PMIX_RANK") == nullptr) {
    throw Error(
        "{} tasks were started without PMIx: use srun --mpi=pmix or Open MPI's mpirun, or set {}=0 if "
        "each has a job of its own",
        ranks, kSwitch);
  }
  opened_link = load_function<decltype(blindspot_open_link)>("libblindspot_mpi.so", "blindspot_open_link")();
  setenv(kSwitch, "0", /*replace=*/1);  // A program that we start is no rank.
  team().connect(opened_link);
  if (team().agrees_on(job)) return;
  if (team().leads()) progress.say("The ranks were given different commands, so each works on its own.");
  leave_team(0);
}

void leave_team(int status) {
  const std::unique_ptr<Link> link(std::exchange(opened_link, nullptr));
  if (link) link->close(status);
  team().connect(nullptr);
}

}  // namespace blindspot
