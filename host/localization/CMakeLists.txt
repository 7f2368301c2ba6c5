add_library(myriad_localization STATIC
  beam_ends.cpp localizer.cpp modes.cpp odometry.cpp places.cpp scoring.cpp settings.cpp wall_distances.cpp)
target_sources(myriad_localization PRIVATE agreement.cpp belief.cpp doubt.cpp map_search.cpp sensing.cpp)
myriad_add_model(myriad_localization HEADER ${PROJECT_SOURCE_DIR}/kernels/myriad/models/lidar_robot.hpp
                 MODELS myriad::LidarRobot)
target_link_libraries(myriad_localization PUBLIC myriad_engine myriad_settings PRIVATE OpenCV::imgproc)

# The beam model. Its table is filled with the same flags as the executors have.
target_sources(myriad_localization PRIVATE beam_sensor.cpp fill_ranges_cpu.cpp)
set_source_files_properties(fill_ranges_cpu.cpp PROPERTIES COMPILE_OPTIONS "${MYRIAD_CPU_FLAGS}")
if(MYRIAD_WITH_CUDA)
  target_sources(myriad_localization PRIVATE fill_ranges_gpu.cu)
  set_source_files_properties(fill_ranges_gpu.cu PROPERTIES COMPILE_OPTIONS "${MYRIAD_CUDA_FLAGS}")
endif()
