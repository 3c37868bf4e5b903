#pragma once

namespace blindspot {

/// Put `if (!on_ranks(2)) return;` first in a test. It runs that test again under mpirun, and fails unless it
/// passes there. Under mpirun it joins the team until the program ends, and returns true.
bool on_ranks(int ranks);

}  // namespace blindspot
