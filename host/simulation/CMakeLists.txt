add_library(myriad_simulation STATIC building.cpp floor_plan.cpp people.cpp ray_cast.cpp recording.cpp robot.cpp tour.cpp)
target_link_libraries(myriad_simulation PUBLIC myriad_base PRIVATE myriad_formats myriad_settings)
