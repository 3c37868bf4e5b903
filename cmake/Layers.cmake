# One library per folder of src/, and the rules on what each may reach.

set(BLINDSPOT_TORCH_LAYERS nn models)

# Precompiled headers, and the include path and libraries that come with them.
function(_blindspot_prelude name)
  add_library(${name} OBJECT ${PROJECT_SOURCE_DIR}/cmake/prelude.cpp)
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_compile_features(${name} PUBLIC cxx_std_23)
  target_link_libraries(${name} PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
  target_precompile_headers(${name} PRIVATE <algorithm> <filesystem> <functional> <map> <optional> <ranges>
    <span> <string> <vector> <fmt/format.h> <nlohmann/json.hpp> ${ARGN})
endfunction()
_blindspot_prelude(prelude)
_blindspot_prelude(prelude_torch <torch/types.h> <torch/autograd.h> <torch/utils.h> <torch/nn/module.h>)
target_link_libraries(prelude_torch PUBLIC libtorch)

function(_blindspot_use_prelude target)
  get_filename_component(layer ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(prelude prelude)
  if(layer IN_LIST BLINDSPOT_TORCH_LAYERS)
    set(prelude prelude_torch)
  endif()
  target_link_libraries(${target} PUBLIC ${prelude})
  target_precompile_headers(${target} REUSE_FROM ${prelude})
  set_target_properties(${target} PROPERTIES DEFINE_SYMBOL "")
endfunction()

# Every target that `target` links, however indirectly.
function(_blindspot_reach target result)
  set(pending ${target})
  set(reached "")
  while(pending)
    list(POP_FRONT pending next)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" next "${next}")
    if(TARGET "${next}" AND NOT next IN_LIST reached)
      list(APPEND reached ${next})
      get_property(own TARGET ${next} PROPERTY LINK_LIBRARIES)
      get_property(passed TARGET ${next} PROPERTY INTERFACE_LINK_LIBRARIES)
      list(APPEND pending ${own} ${passed})
    endif()
  endwhile()
  set(${result} ${reached} PARENT_SCOPE)
endfunction()

# Fails if a layer includes a header of a layer that it does not link, or reaches libtorch without leave.
function(_blindspot_enforce layer sources)
  _blindspot_reach(${layer} reached)
  if(libtorch IN_LIST reached AND NOT layer IN_LIST BLINDSPOT_TORCH_LAYERS)
    message(FATAL_ERROR "${layer} reaches libtorch; only these may: ${BLINDSPOT_TORCH_LAYERS}")
  endif()
  foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "^#include (\"[a-z]+/|<(torch|ATen|c10)/)")
    foreach(include IN LISTS includes)
      string(REGEX REPLACE "^#include .([A-Za-z0-9]+)/.*" "\\1" needed "${include}")
      string(REGEX REPLACE "^(torch|ATen|c10)$" libtorch needed ${needed})
      if(NOT needed IN_LIST reached AND NOT needed STREQUAL "embedded")
        message(FATAL_ERROR "${source} has `${include}`, but ${layer} does not link ${needed}")
      endif()
    endforeach()
  endforeach()
endfunction()

# blindspot_library(NAME [LINKS target...] [TEST_LINKS target...]) makes, from the files under its folder:
#   NAME        the library, from all but the following
#   NAME_test   from *_test.cpp
#   X_probe     from each X_probe.cpp: a program through which reference/ reaches code that has no command
# A main.cpp is left to the caller.
function(blindspot_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINKS;TEST_LINKS")
  foreach(link IN LISTS arg_LINKS)
    if(NOT TARGET ${link})
      message(FATAL_ERROR "${name} links ${link}, which is neither a layer below it nor a known library")
    endif()
  endforeach()

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  set(tests ${sources})
  set(probes ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.(cpp|h)$")
  list(FILTER probes INCLUDE REGEX "_probe\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "(_test|_probe|/main)\\.(cpp|h)$")

  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${arg_LINKS})
  _blindspot_use_prelude(${name})
  _blindspot_enforce(${name} "${sources}")

  list(FILTER tests INCLUDE REGEX "\\.cpp$")
  if(tests)
    add_executable(${name}_test ${tests})
    target_link_libraries(${name}_test PRIVATE ${name} testing GTest::gmock_main ${arg_TEST_LINKS})
    _blindspot_use_prelude(${name}_test)
    set_target_properties(${name}_test PROPERTIES INSTALL_RPATH ${PROJECT_BINARY_DIR})
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
  foreach(probe IN LISTS probes)
    get_filename_component(program ${probe} NAME_WE)
    add_executable(${program} ${probe})
    target_link_libraries(${program} PRIVATE ${name})
    _blindspot_use_prelude(${program})
    set_target_properties(${program} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/probes INSTALL_RPATH ${PROJECT_BINARY_DIR})
  endforeach()
endfunction()

# blindspot_module(NAME ENTRY link...) makes libNAME.so beside the executable, for load_module. It holds the
# function ENTRY and what that needs of the links.
function(blindspot_module name entry)
  add_library(${name} MODULE ${PROJECT_SOURCE_DIR}/cmake/prelude.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_link_options(${name} PRIVATE LINKER:--undefined=${entry} LINKER:--no-undefined)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

# blindspot_embed(TARGET FILE) compiles FILE into TARGET: #include "embedded/<file name>.inc" is its text,
# as a string literal.
function(blindspot_embed target file)
  get_filename_component(path ${file} ABSOLUTE)
  get_filename_component(name ${file} NAME)
  file(READ ${path} text)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/embedded/${name}.inc
    CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()

function(blindspot_layers)
  foreach(layer IN LISTS ARGN)
    add_subdirectory(src/${layer})
  endforeach()
endfunction()

include(GoogleTest)
