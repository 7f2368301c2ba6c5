add_library(myriad_geometry STATIC animation.cpp camera.cpp joint_error.cpp)
target_link_libraries(myriad_geometry PUBLIC myriad_base)
