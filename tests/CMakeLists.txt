include(GoogleTest)

add_custom_target(tests)

# One test program for each subject. Plain `make` leaves them out; the target `tests` builds them all.
function(myriad_add_tests subject)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test_${subject} EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_include_directories(test_${subject} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${subject} PRIVATE MYRIAD_DATA="${MYRIAD_DATA}")
  target_link_libraries(test_${subject} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  # Tests spend their time in the libraries, and optimising their own code would only slow the build.
  target_compile_options(test_${subject} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  gtest_discover_tests(test_${subject} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
  add_dependencies(tests test_${subject})
endfunction()

foreach(subject ${subjects} bench examples)
  add_subdirectory(${subject})
endforeach()
