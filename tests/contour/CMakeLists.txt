myriad_add_tests(contour SOURCES contour_test.cpp LIBRARIES myriad_capture myriad_contour myriad::opencv_imgproc)
