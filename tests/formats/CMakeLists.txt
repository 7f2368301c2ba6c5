myriad_add_tests(formats
  SOURCES amcl_test.cpp bvh_test.cpp calibration_test.cpp carmen_test.cpp joints_test.cpp openpose_test.cpp
          output_folder_test.cpp ros_map_test.cpp tum_test.cpp
  LIBRARIES myriad_formats LibArchive::LibArchive myriad::opencv_imgcodecs)
target_compile_definitions(test_formats PRIVATE MYRIAD_TEST_IMAGES="${CMAKE_CURRENT_SOURCE_DIR}/images")
