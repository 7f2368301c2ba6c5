# The default skeleton is compiled in, as a string.
set(adult ${PROJECT_SOURCE_DIR}/skeletons/adult.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${adult})
file(READ ${adult} text)
file(CONFIGURE OUTPUT adult.json.inc CONTENT "R\"(${text})\"\n" @ONLY)

add_library(myriad_body STATIC
  anatomy.cpp annealer.cpp body_tracker.cpp camera_watch.cpp crop.cpp evidence.cpp exposure.cpp features.cpp follower.cpp
  hull.cpp judge.cpp lookout.cpp observer.cpp opening.cpp people.cpp reach.cpp search.cpp settings.cpp
  sighting.cpp skeleton.cpp skeleton_checks.cpp smoothing.cpp steepness.cpp studio_checks.cpp track.cpp)
myriad_add_model(myriad_body HEADER ${PROJECT_SOURCE_DIR}/kernels/myriad/models/body.hpp MODELS myriad::body::Body)
target_include_directories(myriad_body PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(myriad_body PUBLIC myriad_engine myriad_geometry myriad_settings myriad::opencv_core PRIVATE myriad::opencv_imgproc)
myriad_add_kernels(myriad_body foreground.cpp)
set_source_files_properties(settings.cpp skeleton.cpp skeleton_checks.cpp PROPERTIES COMPILE_OPTIONS -O0)
