add_library(myriad_localization STATIC
  beam_ends.cpp beam_sensor.cpp belief.cpp doubt.cpp localizer.cpp map_errors.cpp map_search.cpp modes.cpp odometry.cpp
  places.cpp scoring.cpp sensing.cpp settings.cpp wall_distances.cpp)
myriad_add_model(myriad_localization HEADER ${PROJECT_SOURCE_DIR}/kernels/myriad/models/lidar_robot.hpp
                 MODELS myriad::LidarRobot)
foreach(ray_caster agreement.cpp fill_ranges_cpu.cpp fill_ranges_gpu.cu)
  myriad_add_kernels(myriad_localization ${ray_caster})
endforeach()
target_link_libraries(myriad_localization PUBLIC myriad_settings PRIVATE myriad::opencv_core myriad::opencv_imgproc)
