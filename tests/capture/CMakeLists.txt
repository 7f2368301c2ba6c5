myriad_add_tests(capture
  SOURCES background_test.cpp live_test.cpp pairing_test.cpp recording_test.cpp
  LIBRARIES myriad_capture myriad_report myriad::opencv_imgcodecs myriad::opencv_imgproc)
