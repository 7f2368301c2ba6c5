cmake_minimum_required(VERSION 3.25)
project(myriad VERSION 0.1.0 LANGUAGES CXX)

option(MYRIAD_TESTS "Define the tests" ${PROJECT_IS_TOP_LEVEL})
set(MYRIAD_DATA "" CACHE PATH "Folder of real recordings; tests that need them skip without it")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic>")

find_package(fmt REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
include(cmake/opencv.cmake)
include(cmake/cuda.cmake)
include(cmake/add_model.cmake)

# What all host code shares: the public headers, its own headers by folder, and text formatting.
add_library(myriad_base INTERFACE)
target_include_directories(myriad_base INTERFACE include host)
target_compile_features(myriad_base INTERFACE cxx_std_20)
target_link_libraries(myriad_base INTERFACE fmt::fmt Eigen3::Eigen)

set(subjects engine filters settings geometry formats bags localization body capture contour simulation report series cli)
foreach(subject ${subjects})
  add_subdirectory(host/${subject})
endforeach()
add_subdirectory(bench)

if(MYRIAD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
