blindspot_library(nn LINKS core hwy::hwy)
# Each includes itself once for every instruction set.
set_source_files_properties(kernels/attention.cpp kernels/norm.cpp kernels/product.cpp kernels/winograd.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(nn_with_cuda OBJECT gpu/precision.cpp gpu/replay.cpp)
target_link_libraries(nn_with_cuda PRIVATE nn cuda_headers)
