# Gives the libraries their public names, and installs them as a CMake package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/myriad)

# The engine's are apart from the jobs', so that a project can load them without OpenCV.
function(export_libraries group)
  foreach(name ${ARGN})
    add_library(myriad::${name} ALIAS myriad_${name})
    set_target_properties(myriad_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS myriad_${name} EXPORT ${group} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endforeach()
  install(EXPORT ${group} NAMESPACE myriad:: DESTINATION ${package})
endfunction()

export_libraries(engine_targets base engine filters)
if(NOT MYRIAD_ENGINE_ONLY)
  export_libraries(job_targets text settings geometry formats bags logs localization body contour)
  install(TARGETS myriad)
  install(DIRECTORY configs skeletons DESTINATION ${CMAKE_INSTALL_DATADIR}/myriad)
endif()
install(DIRECTORY include/myriad kernels/myriad TYPE INCLUDE)

configure_file(cmake/myriad-config.cmake.in myriad-config.cmake @ONLY)
write_basic_package_version_file(myriad-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/myriad-config.cmake ${PROJECT_BINARY_DIR}/myriad-config-version.cmake
              cmake/add_model.cmake cmake/cuda.cmake cmake/packages.cmake DESTINATION ${package})
install(DIRECTORY cmake/cuda_objects DESTINATION ${package})
if(MYRIAD_WITH_CUDA)
  # For projects that have no CUDA toolkit. NVIDIA's licence lists it as distributable.
  install(FILES ${MYRIAD_CUDART} DESTINATION ${package})
endif()
