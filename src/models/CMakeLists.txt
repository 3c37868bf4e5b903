blindspot_library(models LINKS
  metrics
  nn
  remote
  render
  roles
  text
  onnxruntime::onnxruntime
)

# What the executable loads when a command needs a model.
blindspot_module(blindspot_models blindspot_open_models models)
target_link_options(blindspot_models PRIVATE LINKER:--undefined=blindspot_about_models)
add_dependencies(models_test blindspot_mpi)
