blindspot_library(models LINKS
  metrics
  nn
  remote
  render
  roles
  text
)

# What the executable loads when a command needs a model.
add_library(blindspot_models MODULE ${PROJECT_SOURCE_DIR}/cmake/prelude.cpp)
target_link_libraries(blindspot_models PRIVATE models)
target_link_options(blindspot_models PRIVATE LINKER:--undefined=blindspot_open_models LINKER:--no-undefined)
set_target_properties(blindspot_models PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
