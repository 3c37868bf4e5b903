blindspot_library(render LINKS roles yaml-cpp::yaml-cpp)
