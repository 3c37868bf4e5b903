# Every outside library, at the version that environment.yml pins.
find_package(CLI11 REQUIRED)
find_package(cpr REQUIRED)
find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
find_package(httplib REQUIRED)
find_package(hwy REQUIRED)
find_package(inja REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PCRE2 REQUIRED COMPONENTS 8BIT)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(TBB REQUIRED)
find_package(utf8proc REQUIRED)
find_package(yaml-cpp REQUIRED)

# Torch's own CMake package probes for CUDA, MKL and protobuf; the headers and two libraries are enough.
find_path(TORCH_INCLUDE ATen/ATen.h REQUIRED)
find_library(TORCH_CPU torch_cpu REQUIRED)
find_library(TORCH_DEVICES torch REQUIRED)
find_library(TORCH_C10 c10 REQUIRED)
add_library(libtorch INTERFACE IMPORTED)
target_include_directories(libtorch INTERFACE ${TORCH_INCLUDE} ${TORCH_INCLUDE}/torch/csrc/api/include)
# libtorch.so has no symbol that we call, but it brings in the GPU back ends where the build has any.
target_link_libraries(libtorch INTERFACE ${TORCH_CPU} ${TORCH_C10} OpenMP::OpenMP_CXX
  "-Wl,--push-state,--no-as-needed,${TORCH_DEVICES},--pop-state")
