# OpenCV's lens models are the answers that ours are held to.
myriad_add_tests(geometry SOURCES camera_test.cpp joint_error_test.cpp
  LIBRARIES myriad_geometry myriad::opencv_core myriad::opencv_calib3d)
