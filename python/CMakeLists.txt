# Lays the package out in this folder of the build tree, which can go on PYTHONPATH.
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  set(myriad_missing python${Python_VERSION_MAJOR}-dev)
  myriad_describe_missing(advice)
  message(FATAL_ERROR "${advice}")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/myriad)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${package})

nanobind_add_module(_core NB_SUPPRESS_WARNINGS
  arrays.cpp module.cpp particles.cpp settings.cpp)
target_link_libraries(_core PRIVATE myriad_engine myriad_settings)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} myriad/*.py myriad/py.typed)
foreach(source ${sources})
  configure_file(${source} ${source} COPYONLY)
endforeach()

add_custom_target(myriad_python ALL DEPENDS _core)
install(DIRECTORY ${package} DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
