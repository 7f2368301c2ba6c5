add_library(myriad_bags STATIC bag.cpp)
target_link_libraries(myriad_bags PUBLIC myriad_formats)
