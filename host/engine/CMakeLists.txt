find_package(TBB REQUIRED)
find_path(Random123_INCLUDE_DIR Random123/philox.h REQUIRED)
# Debian's CMake package for xsimd names a library, xtl, that it does not bring.
find_path(xsimd_INCLUDE_DIR xsimd/xsimd.hpp REQUIRED)

add_library(myriad_engine STATIC
  annealing.cpp backend.cpp cpu_device.cpp filter_settings.cpp table_buffer.cpp threads.cpp)
target_include_directories(myriad_engine PUBLIC ${PROJECT_SOURCE_DIR}/kernels)
target_include_directories(myriad_engine SYSTEM PUBLIC ${Random123_INCLUDE_DIR} ${xsimd_INCLUDE_DIR})
target_compile_definitions(myriad_engine PUBLIC MYRIAD_CUDA=$<BOOL:${MYRIAD_WITH_CUDA}>)
target_link_libraries(myriad_engine PUBLIC myriad_base PRIVATE TBB::tbb)

if(MYRIAD_WITH_CUDA)
  target_sources(myriad_engine PRIVATE cuda_device.cu)
endif()
