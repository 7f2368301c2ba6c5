myriad_add_tests(bags
  SOURCES bag_test.cpp cursor_test.cpp fuzz_test.cpp
  LIBRARIES myriad_logs SQLite::SQLite3 ZLIB::ZLIB myriad::zstd)
target_compile_definitions(test_bags PRIVATE MYRIAD_TEST_BAGS="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

myriad_add_tests(logs SOURCES choice_test.cpp messages_test.cpp real_bags_test.cpp scans_test.cpp time_test.cpp
  LIBRARIES myriad_localization myriad_logs)
target_compile_definitions(test_logs PRIVATE MYRIAD_TEST_BAGS="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
