# Turns CUDA on if it is wanted and nvcc 12 or later is there, and sets MYRIAD_WITH_CUDA.
option(MYRIAD_CUDA "Build the CUDA back end if nvcc is found" ON)

set(MYRIAD_WITH_CUDA OFF)
if(MYRIAD_CUDA)
  find_program(MYRIAD_NVCC nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda)
  if(MYRIAD_NVCC)
    # This fails before CUDA 12, and with a GCC that nvcc does not support.
    execute_process(COMMAND ${MYRIAD_NVCC} -std=c++20 -E -x cu /dev/null
                    RESULT_VARIABLE nvcc_failed OUTPUT_QUIET ERROR_VARIABLE nvcc_error)
    if(nvcc_failed)
      message(WARNING "Only the CPU back end is built, as ${MYRIAD_NVCC} cannot compile C++20:\n${nvcc_error}")
    else()
      set(MYRIAD_WITH_CUDA ON)
    endif()
  endif()
endif()
message(STATUS "CUDA back end: ${MYRIAD_WITH_CUDA}")

if(MYRIAD_WITH_CUDA)
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER ${MYRIAD_NVCC})
  endif()
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi -L OUTPUT_VARIABLE gpus ERROR_QUIET)
    if(gpus MATCHES "GPU 0")
      set(CMAKE_CUDA_ARCHITECTURES native)
    else()
      # Code for an H100, and PTX that any driver can compile for Turing or later.
      set(CMAKE_CUDA_ARCHITECTURES 90-real 75-virtual)
    endif()
  endif()
  enable_language(CUDA)
  # Debian 12's CMake is one patch release short of knowing this flag.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_EXTENSIONS OFF)
endif()
