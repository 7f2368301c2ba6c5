myriad_add_tests(simulation
  SOURCES building_test.cpp performer_test.cpp ray_cast_test.cpp robot_test.cpp studio_test.cpp
  LIBRARIES myriad_formats myriad_simulation myriad::opencv_imgproc)
