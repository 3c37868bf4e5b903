blindspot_library(core LINKS TBB::tbb)
