blindspot_library(workspace LINKS core SQLite3::SQLite3)
