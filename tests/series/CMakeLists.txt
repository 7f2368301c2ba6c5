myriad_add_tests(series SOURCES series_test.cpp LIBRARIES myriad_series)
target_compile_definitions(test_series PRIVATE MYRIAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
