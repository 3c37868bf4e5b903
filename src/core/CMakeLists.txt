blindspot_library(core LINKS OpenSSL::Crypto TBB::tbb)
