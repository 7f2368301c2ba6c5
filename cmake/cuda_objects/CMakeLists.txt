# CMake enables a language only in the folder that asks for it. With a folder of their own, CUDA sources can join a
# target of any project, whether or not that project knows of CUDA. `myriad_add_kernels` sets the variables.
enable_language(CUDA)
# Debian 12's CMake is one patch release short of knowing this flag.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)

add_library(${objects} OBJECT EXCLUDE_FROM_ALL ${source})
set_target_properties(${objects} PROPERTIES CUDA_STANDARD 20 CUDA_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
target_include_directories(${objects} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
target_compile_definitions(${objects} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
target_compile_options(${objects} PRIVATE
  --expt-relaxed-constexpr --use_fast_math --Werror=cross-execution-space-call ${arg_OPTIONS})
