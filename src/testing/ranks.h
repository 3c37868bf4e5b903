#pragma once

#include <string>

namespace blindspot {

/// The start of a shell command that runs a program as `ranks` ranks on this machine.
std::string mpirun(int ranks);

/// Put `if (!on_ranks(2)) return;` first in a test. It runs that test again under mpirun, and fails unless it
/// passes there. Under mpirun it joins the team until the program ends, and returns true.
bool on_ranks(int ranks);

}  // namespace blindspot
