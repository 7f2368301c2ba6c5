add_library(myriad_body STATIC settings.cpp)
target_link_libraries(myriad_body PUBLIC myriad_engine myriad_geometry myriad_settings OpenCV::core PRIVATE OpenCV::imgproc)
