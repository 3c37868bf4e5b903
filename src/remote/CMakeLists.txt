blindspot_library(remote LINKS core cpr::cpr TEST_LINKS httplib::httplib anl)
