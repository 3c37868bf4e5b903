blindspot_library(cluster LINKS core MPI::MPI_C)

# Loaded only under a launcher.
blindspot_module(blindspot_mpi blindspot_open_link cluster)
add_dependencies(cluster_test blindspot_mpi)
