add_library(myriad_engine STATIC
  annealing.cpp backend.cpp cpu_device.cpp filter_settings.cpp table_buffer.cpp threads.cpp)
foreach(source cuda_device.cu resample.cpp resample_gpu.cu)
  myriad_add_kernels(myriad_engine ${source})
endforeach()
target_include_directories(myriad_engine PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels>)
target_link_libraries(myriad_engine PUBLIC myriad_base myriad::random123 myriad::xsimd PRIVATE TBB::tbb)

# An installed copy settles these for each project that uses it.
target_compile_definitions(myriad_engine PUBLIC $<BUILD_INTERFACE:MYRIAD_CUDA=$<BOOL:${MYRIAD_WITH_CUDA}>>)
if(MYRIAD_WITH_CUDA)
  target_link_libraries(myriad_engine PRIVATE $<BUILD_INTERFACE:${MYRIAD_CUDART}> Threads::Threads ${CMAKE_DL_LIBS} rt)
endif()
