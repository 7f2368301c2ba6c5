add_library(myriad_cli STATIC
  bench.cpp bench_track.cpp command_line.cpp config_localize.cpp contour.cpp demo.cpp filter.cpp flags.cpp inspect.cpp
  localize.cpp localize_tally.cpp program.cpp results.cpp simulate_localize.cpp simulate_track.cpp
  track.cpp track_tally.cpp)
target_link_libraries(myriad_cli
  PUBLIC myriad_formats myriad_localization myriad_options myriad_report myriad_settings
  PRIVATE myriad_bench myriad_body myriad_capture myriad_contour myriad_logs myriad_series myriad_simulation
          CLI11::CLI11 myriad::opencv_imgproc)
set_property(SOURCE command_line.cpp PROPERTY COMPILE_DEFINITIONS
  MYRIAD_VERSION="${PROJECT_VERSION}" "MYRIAD_BACK_ENDS=\"cpu$<$<BOOL:${MYRIAD_WITH_CUDA}>:, cuda>\"")
# Flags are read once a run, and optimising CLI11 would double the time that it takes to compile.
set_property(SOURCE command_line.cpp flags.cpp PROPERTY COMPILE_OPTIONS -O0)

add_executable(myriad main.cpp)
target_link_libraries(myriad PRIVATE myriad_cli)
# Or the shared libraries would call our copies of their templates, some of which are not optimised.
target_link_options(myriad PRIVATE LINKER:--exclude-libs,ALL)
