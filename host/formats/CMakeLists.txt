find_package(LibArchive REQUIRED)
find_package(yaml-cpp REQUIRED)

add_library(myriad_formats STATIC
  carmen.cpp carmen_line.cpp estimates.cpp files.cpp line_reader.cpp map_image.cpp map_yaml.cpp output_folder.cpp ros_map.cpp
  text.cpp tum.cpp)
# The variable, since yaml-cpp 0.8 renamed its target.
target_link_libraries(myriad_formats
  PUBLIC myriad_geometry OpenCV::core
  PRIVATE LibArchive::LibArchive ${YAML_CPP_LIBRARIES} OpenCV::imgcodecs OpenCV::imgproc)
