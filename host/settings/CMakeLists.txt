add_library(myriad_settings STATIC config_file.cpp credentials.cpp describe.cpp nearest.cpp settings.cpp value.cpp value_json.cpp)
target_link_libraries(myriad_settings PUBLIC myriad_base nlohmann_json::nlohmann_json PRIVATE myriad_text)
# Settings are read once a run, and optimising the JSON templates would double the time that they take to compile.
target_compile_options(myriad_settings PRIVATE -O0)
