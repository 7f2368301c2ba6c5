add_library(myriad_localization STATIC
  agreement.cpp beam_ends.cpp beam_sensor.cpp belief.cpp doubt.cpp fill_ranges_cpu.cpp localizer.cpp map_errors.cpp map_search.cpp
  modes.cpp odometry.cpp places.cpp scoring.cpp sensing.cpp settings.cpp wall_distances.cpp)
myriad_add_model(myriad_localization HEADER ${PROJECT_SOURCE_DIR}/kernels/myriad/models/lidar_robot.hpp
                 MODELS myriad::LidarRobot)
target_link_libraries(myriad_localization PUBLIC myriad_engine myriad_settings PRIVATE OpenCV::imgproc)

# These cast rays, and so get the executors' flags.
set_source_files_properties(agreement.cpp fill_ranges_cpu.cpp PROPERTIES COMPILE_OPTIONS "${MYRIAD_CPU_FLAGS}")
if(MYRIAD_WITH_CUDA)
  target_sources(myriad_localization PRIVATE fill_ranges_gpu.cu)
  set_source_files_properties(fill_ranges_gpu.cu PROPERTIES COMPILE_OPTIONS "${MYRIAD_CUDA_FLAGS}")
endif()
