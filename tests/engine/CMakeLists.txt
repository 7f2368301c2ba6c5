myriad_add_tests(engine
  SOURCES annealing_test.cpp hindsight_test.cpp inference_test.cpp model_test.cpp resample_test.cpp resampling_test.cpp
          weights_test.cpp wrong_model.cpp)
myriad_add_model(test_engine HEADER models.hpp MODELS
  myriad::test::Corridor myriad::test::Coasting myriad::test::Numbered myriad::test::TwoHeadings myriad::test::Wide
  myriad::test::VeryWide)

add_library(wrong_model OBJECT EXCLUDE_FROM_ALL wrong_model.cpp)
target_link_libraries(wrong_model PRIVATE myriad_engine)
target_compile_definitions(wrong_model PRIVATE WRONG)
set_target_properties(wrong_model PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_test(NAME Model.TheCompilerNamesWhatAWrongOneLacks
         COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target wrong_model)
set_tests_properties(Model.TheCompilerNamesWhatAWrongOneLacks PROPERTIES RESOURCE_LOCK build
                     PASS_REGULAR_EXPRESSION HasConstLogLikelihood)
