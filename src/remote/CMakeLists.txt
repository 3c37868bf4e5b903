blindspot_library(remote LINKS core cpr::cpr)
