add_library(myriad_capture STATIC
  background.cpp capture.cpp ghost.cpp inputs.cpp live_feed.cpp pairing.cpp recorded_feed.cpp resample.cpp settings.cpp source.cpp)
target_link_libraries(myriad_capture
  PUBLIC myriad_engine myriad_formats myriad_settings myriad::opencv_videoio
  PRIVATE myriad::opencv_imgcodecs myriad::opencv_imgproc Threads::Threads)
