blindspot_library(testing LINKS core GTest::gmock)
target_compile_definitions(testing PUBLIC BLINDSPOT_SHARED="${PROJECT_SOURCE_DIR}/../shared")
set_source_files_properties(ranks.cpp PROPERTIES COMPILE_DEFINITIONS BLINDSPOT_MPIRUN="${MPIEXEC_EXECUTABLE}")
