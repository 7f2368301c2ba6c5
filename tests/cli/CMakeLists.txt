myriad_add_tests(cli
  SOURCES bags_test.cpp command_line_test.cpp commands_test.cpp localize_tally_test.cpp localize_test.cpp show_test.cpp
          simulate_track_test.cpp track_test.cpp
  LIBRARIES myriad_cli myriad::opencv_imgcodecs myriad::opencv_videoio)
target_compile_definitions(test_cli PRIVATE
  MYRIAD_BINARY_DIR="$<TARGET_FILE_DIR:myriad>" MYRIAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(test_cli myriad)
