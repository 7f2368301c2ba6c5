include(CheckCXXSourceRuns)

# Only the executors get these flags: nothing else gains from them, and Eigen's layouts would change with them.
# AVX-512 is left to CMAKE_CXX_FLAGS: it speeds a light model, but slows table look-ups on some processors.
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

# myriad_add_kernels(<target> <source> [OPTIONS <flag>...])
#
# Compiles a .cpp file for the vector lanes, or a .cu file for the GPU if there is a CUDA back end, into the target.
function(myriad_add_kernels target source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OPTIONS")
  cmake_path(ABSOLUTE_PATH source)
  if(NOT source MATCHES "[.]cu$")
    target_sources(${target} PRIVATE ${source})
    set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY COMPILE_OPTIONS ${MYRIAD_CPU_FLAGS} ${arg_OPTIONS})
  elseif(MYRIAD_WITH_CUDA)
    cmake_path(GET source STEM name)
    set(objects ${target}_${name})
    add_subdirectory(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cuda_objects ${objects})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endif()
endfunction()

# myriad_add_model(<target> HEADER <file> MODELS <type>...)
#
# Compiles the models that the header defines for each back end, into the target, and links it to the engine.
function(myriad_add_model target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER" "MODELS")
  if(NOT arg_HEADER OR NOT arg_MODELS)
    message(FATAL_ERROR "Write myriad_add_model(${target} HEADER <file> MODELS <type>...)")
  endif()
  cmake_path(ABSOLUTE_PATH arg_HEADER NORMALIZE)
  cmake_path(GET arg_HEADER STEM name)
  # Headers of one name, or one header twice, need sources of their own.
  get_property(taken TARGET ${target} PROPERTY MYRIAD_MODEL_NAMES)
  while(name IN_LIST taken)
    string(APPEND name _)
  endwhile()
  set_property(TARGET ${target} APPEND PROPERTY MYRIAD_MODEL_NAMES ${name})

  macro(myriad_add_executor suffix executor executor_header)
    set(text "#include \"myriad/engine/${executor_header}\"\n")
    foreach(model ${arg_MODELS})
      string(APPEND text "template struct myriad::engine::${executor}<${model}>;\n")
    endforeach()
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_models/${name}_${suffix})
    file(CONFIGURE OUTPUT ${source} CONTENT "${text}" @ONLY)
    # As a flag, the header's path stays out of the source, and a compiler cache serves every checkout.
    myriad_add_kernels(${target} ${source} OPTIONS -include ${arg_HEADER})
  endmacro()

  myriad_add_executor(cpu.cpp CpuExecutor cpu_executor.hpp)
  myriad_add_executor(cuda.cu CudaExecutor cuda_executor.cuh)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES myriad::engine)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES myriad::engine)
endfunction()
