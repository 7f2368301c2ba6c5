add_library(myriad_bench STATIC contenders.cpp engine_job.cpp localize_job.cpp scalar_filter.cpp sweep.cpp
            track_sweep.cpp)
myriad_add_model(myriad_bench HEADER ${PROJECT_SOURCE_DIR}/kernels/myriad/models/beacon_robot.hpp
                 MODELS myriad::BeaconRobot)
target_sources(myriad_bench PRIVATE beam_job.cpp)
myriad_add_model(myriad_bench HEADER ray_caster.hpp MODELS myriad::bench::RayCaster)
target_include_directories(myriad_bench PUBLIC .)
target_link_libraries(myriad_bench PUBLIC myriad_engine
                      PRIVATE myriad_body myriad_formats myriad_localization myriad_logs myriad_simulation OpenCV::core)

# The baselines get the same flags as the executors.
set_source_files_properties(scalar_filter.cpp PROPERTIES COMPILE_OPTIONS "${MYRIAD_CPU_FLAGS}")
if(MYRIAD_WITH_CUDA)
  target_sources(myriad_bench PRIVATE thrust_filter.cu)
  set_source_files_properties(thrust_filter.cu PROPERTIES COMPILE_OPTIONS "${MYRIAD_CUDA_FLAGS}")
endif()

add_executable(bench_kalman EXCLUDE_FROM_ALL kalman.cpp)
target_link_libraries(bench_kalman PRIVATE myriad_filters)
add_executable(bench_volatility EXCLUDE_FROM_ALL volatility.cpp)
target_link_libraries(bench_volatility PRIVATE myriad_engine myriad_volatility)
