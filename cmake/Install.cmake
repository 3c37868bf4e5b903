# The program, the modules that it loads, and the pipeline as a library: find_package(blindspot).
include(CMakePackageConfigHelpers)

install(TARGETS blindspot blindspot_models blindspot_mpi blindspot_video LIBRARY DESTINATION lib)
install(DIRECTORY presets templates DESTINATION share/blindspot)

set(exported core dataset roles text metrics render workspace report pipeline)
install(TARGETS prelude ${exported} EXPORT blindspot
  ARCHIVE DESTINATION lib/blindspot INCLUDES DESTINATION include/blindspot)
list(TRANSFORM exported PREPEND src/)
install(DIRECTORY ${exported} DESTINATION include/blindspot FILES_MATCHING PATTERN *.h PATTERN *_test.h EXCLUDE)
# A program that links the library finds the modules by this path.
target_link_options(core INTERFACE $<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/lib>)

install(EXPORT blindspot NAMESPACE blindspot:: FILE targets.cmake DESTINATION lib/cmake/blindspot)
write_basic_package_version_file(blindspotConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/blindspotConfig.cmake cmake/LibraryDependencies.cmake
  ${PROJECT_BINARY_DIR}/blindspotConfigVersion.cmake DESTINATION lib/cmake/blindspot)
