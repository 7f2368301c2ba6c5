find_package(CLI11 REQUIRED)

add_library(myriad_command_line STATIC command_line.cpp flags.cpp)
target_link_libraries(myriad_command_line PUBLIC myriad_settings PRIVATE CLI11::CLI11)
target_compile_definitions(myriad_command_line PRIVATE MYRIAD_VERSION="${PROJECT_VERSION}")
# Flags are read once a run, and optimising CLI11 would double the time that it takes to compile.
target_compile_options(myriad_command_line PRIVATE -O0)

# A library, so that tests can give it records of their own making.
add_library(myriad_tally STATIC localize_tally.cpp)
target_link_libraries(myriad_tally PUBLIC myriad_formats myriad_localization myriad_report myriad_settings)

add_executable(myriad bench.cpp bench_track.cpp config_localize.cpp demo.cpp inspect.cpp localize.cpp main.cpp
  output_options.cpp results.cpp simulate_localize.cpp simulate_track.cpp track.cpp track_tally.cpp)
target_link_libraries(myriad PRIVATE
  myriad_bench myriad_body myriad_capture myriad_command_line myriad_formats myriad_localization myriad_logs
  myriad_report myriad_simulation myriad_tally)
target_sources(myriad PRIVATE filter.cpp)
target_link_libraries(myriad PRIVATE myriad_series)
target_sources(myriad PRIVATE contour.cpp)
target_link_libraries(myriad PRIVATE myriad_contour OpenCV::imgproc)
