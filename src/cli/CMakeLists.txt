blindspot_library(cli LINKS
  core
  dataset
  metrics
  pipeline
  render
  report
  roles
  text
  CLI11::CLI11
)
foreach(preset cpu gpu ates aidovecl)
  blindspot_embed(cli ${PROJECT_SOURCE_DIR}/presets/${preset}.yaml)
endforeach()
# CLI11's own code is then compiled once, in cli11.cpp, and not in every command.
target_compile_definitions(cli PUBLIC CLI11_COMPILE)

add_executable(blindspot main.cpp)
target_link_libraries(blindspot PRIVATE cli)
target_compile_definitions(blindspot PRIVATE BLINDSPOT_VERSION="${PROJECT_VERSION}")
set_target_properties(blindspot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(blindspot blindspot_models blindspot_mpi blindspot_video)

add_dependencies(cli_test blindspot)
target_compile_definitions(cli_test PRIVATE BLINDSPOT_EXECUTABLE="$<TARGET_FILE:blindspot>")
