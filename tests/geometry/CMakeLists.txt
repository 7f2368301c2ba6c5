# OpenCV's lens models are the answers that ours are held to.
find_library(OpenCV_calib3d_LIBRARY opencv_calib3d REQUIRED)
myriad_add_tests(geometry SOURCES camera_test.cpp joint_error_test.cpp
  LIBRARIES myriad_geometry OpenCV::core ${OpenCV_calib3d_LIBRARY})
