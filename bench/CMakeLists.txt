add_library(myriad_bench STATIC beam_job.cpp contenders.cpp engine_job.cpp localize_job.cpp sweep.cpp track_sweep.cpp)
myriad_add_model(myriad_bench HEADER ${PROJECT_SOURCE_DIR}/kernels/myriad/models/beacon_robot.hpp
                 MODELS myriad::BeaconRobot)
myriad_add_model(myriad_bench HEADER ray_caster.hpp MODELS myriad::bench::RayCaster)
# The baselines get the same flags as the executors.
myriad_add_kernels(myriad_bench scalar_filter.cpp)
myriad_add_kernels(myriad_bench thrust_filter.cu)
target_include_directories(myriad_bench PUBLIC .)
target_link_libraries(myriad_bench
  PRIVATE myriad_body myriad_formats myriad_localization myriad_logs myriad_simulation myriad::opencv_core)

add_executable(bench_kalman EXCLUDE_FROM_ALL kalman.cpp)
target_link_libraries(bench_kalman PRIVATE myriad_filters)
