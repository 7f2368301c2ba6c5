myriad_add_tests(bags
  SOURCES cursor_test.cpp
  LIBRARIES myriad_bags)
target_compile_definitions(test_bags PRIVATE MYRIAD_TEST_BAGS="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
