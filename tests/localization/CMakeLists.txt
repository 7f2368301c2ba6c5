myriad_add_tests(localization
  SOURCES beam_model_test.cpp localizer_test.cpp modes_test.cpp recordings_test.cpp recovery_test.cpp scoring_test.cpp
  LIBRARIES myriad_formats myriad_localization myriad_simulation)
