myriad_add_tests(body
  SOURCES anatomy_test.cpp foreground_test.cpp keypoints_test.cpp recordings_test.cpp silhouettes_test.cpp
  LIBRARIES myriad_body myriad_capture myriad_simulation myriad::opencv_imgproc)
target_compile_definitions(test_body PRIVATE MYRIAD_SKELETONS="${PROJECT_SOURCE_DIR}/skeletons")
