find_package(LibArchive REQUIRED)
find_package(yaml-cpp REQUIRED)

add_library(myriad_formats STATIC
  carmen.cpp carmen_line.cpp decode_image.cpp estimates.cpp files.cpp line_reader.cpp map_image.cpp map_yaml.cpp output_folder.cpp ros_map.cpp
  text.cpp tum.cpp)
target_sources(myriad_formats PRIVATE bvh_reader.cpp bvh_writer.cpp columns.cpp)
target_sources(myriad_formats PRIVATE amcl_import.cpp amcl_parameters.cpp ros_parameters.cpp yaml_file.cpp)
# The variable, since yaml-cpp 0.8 renamed its target.
target_link_libraries(myriad_formats
  PUBLIC myriad_geometry OpenCV::core
  PRIVATE LibArchive::LibArchive ${YAML_CPP_LIBRARIES} OpenCV::imgcodecs OpenCV::imgproc)

find_package(tomlplusplus REQUIRED)
target_sources(myriad_formats PRIVATE
  calibration.cpp calibration_easymocap.cpp calibration_panoptic.cpp calibration_toml.cpp joints.cpp json_file.cpp
  marker_names.cpp openpose.cpp rig.cpp sheet.cpp)
target_link_libraries(myriad_formats PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
# toml++ is slow to optimise, and reads one small file a run.
set_source_files_properties(calibration_toml.cpp PROPERTIES COMPILE_OPTIONS -O0)
