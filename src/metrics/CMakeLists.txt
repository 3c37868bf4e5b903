blindspot_library(metrics LINKS dataset simdjson::simdjson)
set_source_files_properties(brisque.cpp PROPERTIES
  COMPILE_DEFINITIONS BLINDSPOT_OPENCV_MODELS="${OpenCV_INSTALL_PATH}/share/opencv4/quality")
