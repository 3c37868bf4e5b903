cmake_minimum_required(VERSION 4.4)
project(blindspot VERSION 0.1.0 LANGUAGES C CXX)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "blindspot needs GCC 16 or later, not ${CMAKE_CXX_COMPILER_VERSION}")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# One flavour of position-independent code lets programs share the libraries' precompiled headers.
set(CMAKE_CXX_COMPILE_OPTIONS_PIE -fPIC)
# The default build RPATH ends in an empty entry, which means the caller's directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN;$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)
add_link_options(LINKER:--as-needed)

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
enable_testing()

# From the bottom up: a layer may link only what stands before it.
blindspot_layers(
  core testing cluster dataset roles text metrics render remote workspace report pipeline nn models cli)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_subdirectory(fuzz)
endif()
include(cmake/Install.cmake)

# For clang-tidy. scripts/try-install builds it as a user would.
add_executable(own_generator EXCLUDE_FROM_ALL examples/own_generator/main.cpp)
target_link_libraries(own_generator PRIVATE pipeline)
