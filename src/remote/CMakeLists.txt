blindspot_library(remote LINKS render roles cpr::cpr TEST_LINKS httplib::httplib anl)
