blindspot_library(metrics LINKS dataset simdjson::simdjson)
