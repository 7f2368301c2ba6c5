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
  arrays.cpp body.cpp body_records.cpp filters.cpp localization.cpp module.cpp particles.cpp resample.cpp settings.cpp)
target_link_libraries(_core PRIVATE myriad_options myriad_series)
# Apart, since the command's windows bring in Qt, which would clash with a program's own.
nanobind_add_module(_command NB_SUPPRESS_WARNINGS command.cpp)
target_link_libraries(_command PRIVATE myriad_cli)
foreach(module _core _command)
  target_link_options(${module} PRIVATE LINKER:--as-needed,--exclude-libs,ALL)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} myriad/*.py myriad/py.typed)
foreach(source ${sources})
  configure_file(${source} ${source} COPYONLY)
endforeach()
file(CONFIGURE OUTPUT ${package}/_version.py CONTENT "__version__ = \"${PROJECT_VERSION}\"\n")

# What to say where the wheel finds a system library missing.
myriad_count_all_as_missing()
myriad_describe_missing(advice)
file(CONFIGURE OUTPUT ${package}/missing_packages.txt CONTENT "${advice}")

foreach(module _core _command)
  nanobind_add_stub(${module}_stub MODULE myriad.${module} OUTPUT ${package}/${module}.pyi PYTHON_PATH . DEPENDS _core ${module})
endforeach()
add_custom_target(myriad_python DEPENDS _core_stub _command_stub)
install(DIRECTORY ${package} DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
