myriad_add_tests(bench SOURCES baseline_test.cpp LIBRARIES myriad_bench)
