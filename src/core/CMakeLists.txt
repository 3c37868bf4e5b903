blindspot_library(core LINKS OpenSSL::Crypto TBB::tbb)
target_link_libraries(core PUBLIC ${CMAKE_DL_LIBS})
