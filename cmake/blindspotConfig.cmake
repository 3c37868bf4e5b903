# Gives the target blindspot::pipeline, and the layers below it.
include(${CMAKE_CURRENT_LIST_DIR}/LibraryDependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
