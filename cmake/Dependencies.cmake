# Every outside library, at the version that environment.yml pins.
include(${CMAKE_CURRENT_LIST_DIR}/LibraryDependencies.cmake)
find_package(CLI11 REQUIRED)
find_package(cpr REQUIRED)
find_package(GTest REQUIRED)
find_package(httplib REQUIRED)
find_package(hwy REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)
# Its -pthread changes nothing with glibc, and the precompiled headers are made without.
set_property(TARGET MPI::MPI_C PROPERTY INTERFACE_COMPILE_OPTIONS "")
find_package(onnxruntime REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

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

# Only a CUDA build of libtorch can link the code under BLINDSPOT_CUDA, but every build compiles it.
find_path(CUDA_INCLUDE cuda_runtime.h PATH_SUFFIXES targets/x86_64-linux/include REQUIRED)
add_library(cuda_headers INTERFACE IMPORTED)
target_include_directories(cuda_headers INTERFACE ${CUDA_INCLUDE})
target_compile_definitions(cuda_headers INTERFACE BLINDSPOT_CUDA C10_CUDA_NO_CMAKE_CONFIGURE_FILE)
cmake_path(GET TORCH_CPU PARENT_PATH torch_libraries)
find_library(TORCH_CUDA torch_cuda HINTS ${torch_libraries} NO_DEFAULT_PATH)
if(TORCH_CUDA)
  find_library(TORCH_C10_CUDA c10_cuda HINTS ${torch_libraries} REQUIRED)
  find_library(CUDA_RUNTIME cudart REQUIRED)
  target_link_libraries(libtorch INTERFACE cuda_headers ${TORCH_CUDA} ${TORCH_C10_CUDA} ${CUDA_RUNTIME})
endif()
