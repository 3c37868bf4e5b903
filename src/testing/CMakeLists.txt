blindspot_library(testing LINKS core GTest::gmock)
target_compile_definitions(testing PUBLIC BLINDSPOT_SHARED="${PROJECT_SOURCE_DIR}/../shared")
