blindspot_library(dataset LINKS
  core
  opencv_core opencv_geometry opencv_imgproc opencv_imgcodecs
  pugixml::pugixml
  simdjson::simdjson
  utf8proc::utf8proc
  yaml-cpp::yaml-cpp
  TEST_LINKS opencv_videoio
)

# FFmpeg brings eighty libraries, so it is loaded when a video is first opened.
set_source_files_properties(video.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
blindspot_module(blindspot_video blindspot_open_video dataset opencv_videoio)
add_dependencies(dataset_test blindspot_video)
