add_library(myriad_filters STATIC equations.cpp gaussian.cpp histogram.cpp learning.cpp)
target_link_libraries(myriad_filters PUBLIC myriad_engine)
