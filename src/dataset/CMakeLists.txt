blindspot_library(dataset LINKS
  core
  opencv_core opencv_imgproc opencv_imgcodecs
  pugixml::pugixml
  simdjson::simdjson
  yaml-cpp::yaml-cpp
)
