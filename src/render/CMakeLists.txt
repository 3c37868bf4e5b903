blindspot_library(render LINKS roles yaml-cpp::yaml-cpp)
blindspot_embed(render ${PROJECT_SOURCE_DIR}/presets/road.yaml)
blindspot_embed(render ${PROJECT_SOURCE_DIR}/presets/outdoors.yaml)
