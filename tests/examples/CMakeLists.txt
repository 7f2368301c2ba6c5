# The example as a built-in model would be, which the linter and the sanitizers see too.
set(example ${PROJECT_SOURCE_DIR}/examples/own_model)
add_executable(own_model EXCLUDE_FROM_ALL ${example}/main.cpp)
myriad_add_model(own_model HEADER ${example}/pendulum.hpp MODELS Pendulum)
add_dependencies(tests own_model)

add_test(NAME Tutorial.ShowsTheExampleAndWhatItPrints
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DPROGRAM=$<TARGET_FILE:own_model>
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/tutorial.cmake)
