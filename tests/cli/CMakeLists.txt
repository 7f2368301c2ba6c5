myriad_add_tests(cli SOURCES command_line_test.cpp commands_test.cpp localize_test.cpp show_test.cpp track_test.cpp
  LIBRARIES myriad_command_line myriad_formats OpenCV::imgcodecs OpenCV::videoio)
target_compile_definitions(test_cli PRIVATE
  MYRIAD_BINARY_DIR="$<TARGET_FILE_DIR:myriad>" MYRIAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(test_cli myriad)
target_sources(test_cli PRIVATE bags_test.cpp simulate_track_test.cpp)
target_sources(test_cli PRIVATE localize_tally_test.cpp)
target_link_libraries(test_cli PRIVATE myriad_tally)
