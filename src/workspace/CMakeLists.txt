blindspot_library(workspace LINKS core SQLite3::SQLite3)
add_dependencies(handout_probe blindspot_mpi)
