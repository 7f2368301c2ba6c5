myriad_add_tests(filters SOURCES learning_test.cpp linear_test.cpp model_test.cpp LIBRARIES myriad_filters)
# The filters are templates, and the linker would take the tests' unoptimised copies for the library too.
target_compile_options(test_filters PRIVATE -Og)

add_library(wrong_filter OBJECT EXCLUDE_FROM_ALL wrong_filter.cpp)
target_link_libraries(wrong_filter PRIVATE myriad_filters)
target_compile_definitions(wrong_filter PRIVATE WRONG)
target_compile_options(wrong_filter PRIVATE -fsyntax-only)
set_target_properties(wrong_filter PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_test(NAME Filters.TheCompilerSaysWhyAFilterCannotTakeAModel
         COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target wrong_filter)
set_tests_properties(Filters.TheCompilerSaysWhyAFilterCannotTakeAModel PROPERTIES RESOURCE_LOCK build
  PASS_REGULAR_EXPRESSION "of [^ ]*HasExpectInPlaceOfLogLikelihood.*of [^ ]*StateIsTemplateOnItsNumber.*Use ExtendedKalmanFilter")
