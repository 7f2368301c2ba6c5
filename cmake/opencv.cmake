# OpenCV's own CMake package ships only with all fifty modules, so the few that we use are found one by one.
find_path(OpenCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
foreach(module core imgproc imgcodecs videoio highgui)
  find_library(OpenCV_${module}_LIBRARY opencv_${module} REQUIRED)
  add_library(OpenCV::${module} UNKNOWN IMPORTED)
  set_target_properties(OpenCV::${module} PROPERTIES
    IMPORTED_LOCATION ${OpenCV_${module}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${OpenCV_INCLUDE_DIR})
  if(NOT module STREQUAL core)
    target_link_libraries(OpenCV::${module} INTERFACE OpenCV::core)
  endif()
endforeach()
