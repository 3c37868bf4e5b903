blindspot_library(dataset LINKS
  core
  opencv_core opencv_imgproc opencv_imgcodecs
  pugixml::pugixml
  simdjson::simdjson
  utf8proc::utf8proc
  yaml-cpp::yaml-cpp
)
