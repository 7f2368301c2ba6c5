add_library(myriad_contour STATIC contour_tracker.cpp dynamics.cpp files.cpp looks.cpp spline.cpp)
myriad_add_model(myriad_contour
  HEADER ${PROJECT_SOURCE_DIR}/kernels/myriad/models/contour.hpp MODELS myriad::contour::Condensation)
target_link_libraries(myriad_contour PUBLIC myriad_engine myriad_formats myriad_settings PRIVATE myriad_filters myriad::opencv_imgproc)
