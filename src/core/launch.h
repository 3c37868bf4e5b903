#pragma once

#include <string>

#include "core/progress.h"

namespace blindspot {

/// Connects `team()` if mpirun or srun started this process with others that were given the same `job`.
/// Otherwise nothing of MPI is loaded.
void join_team(const std::string& job, Progress& progress);

/// Ends this process's part. A status other than 0 ends the other ranks too.
void leave_team(int status);

}  // namespace blindspot
