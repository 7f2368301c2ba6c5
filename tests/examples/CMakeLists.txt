add_subdirectory(${PROJECT_SOURCE_DIR}/examples/own_model own_model EXCLUDE_FROM_ALL)
add_dependencies(tests own_model)

add_test(NAME Tutorial.ShowsTheExampleAndWhatItPrints
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DPROGRAM=$<TARGET_FILE:own_model>
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/tutorial.cmake)
