add_library(myriad_localization STATIC
  beam_ends.cpp localizer.cpp modes.cpp odometry.cpp prior.cpp scoring.cpp settings.cpp wall_distances.cpp)
myriad_add_model(myriad_localization HEADER ${PROJECT_SOURCE_DIR}/kernels/myriad/models/lidar_robot.hpp
                 MODELS myriad::LidarRobot)
target_link_libraries(myriad_localization PUBLIC myriad_engine myriad_settings PRIVATE OpenCV::imgproc)
