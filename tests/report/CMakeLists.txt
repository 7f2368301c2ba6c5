myriad_add_tests(report
  SOURCES body_report_test.cpp body_scene_test.cpp events_test.cpp
          localization_report_test.cpp map_view_test.cpp page_test.cpp plot_test.cpp progress_bar_test.cpp
          video_test.cpp
  LIBRARIES myriad_report myriad::opencv_imgproc myriad::opencv_videoio)
