cmake_minimum_required(VERSION 3.25)
project(own_model CXX)
if(PROJECT_IS_TOP_LEVEL)
  set(MYRIAD_DIR ${PROJECT_SOURCE_DIR}/../.. CACHE PATH "A checkout of myriad")
  include(${MYRIAD_DIR}/cmake/cuda.cmake)  # CMake enables a language only for the folder that asks, and those below.
  add_subdirectory(${MYRIAD_DIR} myriad EXCLUDE_FROM_ALL)
endif()

add_executable(own_model main.cpp)
myriad_add_model(own_model HEADER pendulum.hpp MODELS Pendulum)
