find_package(Threads REQUIRED)

add_library(myriad_capture STATIC
  background.cpp capture.cpp ghost.cpp inputs.cpp live_feed.cpp pairing.cpp recorded_feed.cpp resample.cpp settings.cpp source.cpp)
target_link_libraries(myriad_capture
  PUBLIC myriad_formats myriad_settings OpenCV::videoio
  PRIVATE OpenCV::imgcodecs OpenCV::imgproc Threads::Threads)
