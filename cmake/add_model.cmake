include(CheckCXXSourceRuns)

# Only the executors get these flags: nothing else gains from them, and Eigen's layouts would change with them.
# AVX-512 is left off, as it slows table look-ups.
set(MYRIAD_CPU_FLAGS -O3 -fno-math-errno -fno-trapping-math -ffp-contract=fast)
if(NOT CMAKE_CROSSCOMPILING)
  check_cxx_source_runs([[int main() { return !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"); }]]
                        MYRIAD_AVX2)
endif()
if(MYRIAD_AVX2)
  list(APPEND MYRIAD_CPU_FLAGS -mavx2 -mfma)
endif()
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address")
  # These checks on temporaries keep every batch out of registers, and slow a pass many times over. Bounds stay checked.
  list(APPEND MYRIAD_CPU_FLAGS -fno-sanitize-address-use-after-scope -fno-sanitize=null,alignment,object-size,pointer-overflow)
endif()
set(MYRIAD_CPU_FLAGS ${MYRIAD_CPU_FLAGS} CACHE INTERNAL "")
set(MYRIAD_CUDA_FLAGS --expt-relaxed-constexpr --use_fast_math --Werror=cross-execution-space-call CACHE INTERNAL "")

# myriad_add_model(<target> HEADER <file> MODELS <type>...)
#
# Compiles the models that the header defines for each back end, into the target.
function(myriad_add_model target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER" "MODELS")
  cmake_path(ABSOLUTE_PATH arg_HEADER NORMALIZE)
  cmake_path(GET arg_HEADER STEM name)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${target}_${name})

  macro(add_executor source executor executor_header flags)
    set(text "#include \"myriad/engine/${executor_header}\"\n#include \"${arg_HEADER}\"\n")
    foreach(model ${arg_MODELS})
      string(APPEND text "template struct myriad::engine::${executor}<${model}>;\n")
    endforeach()
    file(CONFIGURE OUTPUT ${source} CONTENT "${text}" @ONLY)
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${flags}")
  endmacro()

  add_executor(${stem}_cpu.cpp CpuExecutor cpu_executor.hpp "${MYRIAD_CPU_FLAGS}")
  if(MYRIAD_WITH_CUDA)
    add_executor(${stem}_cuda.cu CudaExecutor cuda_executor.cuh "${MYRIAD_CUDA_FLAGS}")
  endif()
  target_link_libraries(${target} PRIVATE myriad_engine)
endfunction()
