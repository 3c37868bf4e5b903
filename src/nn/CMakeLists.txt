blindspot_library(nn LINKS core hwy::hwy)

add_library(nn_with_cuda OBJECT gpu/precision.cpp gpu/replay.cpp)
target_link_libraries(nn_with_cuda PRIVATE nn cuda_headers)
