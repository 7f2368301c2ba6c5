# Apart, so that the settings can use it without the formats' libraries.
add_library(myriad_text STATIC files.cpp text.cpp)
target_link_libraries(myriad_text PUBLIC myriad_base)

add_library(myriad_formats STATIC
  # For any format.
  columns.cpp decode_image.cpp json_file.cpp line_reader.cpp output_folder.cpp sheet.cpp yaml_file.cpp
  # For a robot on a map.
  amcl_import.cpp amcl_parameters.cpp carmen.cpp carmen_line.cpp estimates.cpp map_image.cpp map_yaml.cpp ros_map.cpp
  ros_parameters.cpp tum.cpp
  # For a body before cameras.
  bvh_reader.cpp bvh_writer.cpp calibration.cpp calibration_easymocap.cpp calibration_panoptic.cpp calibration_toml.cpp
  joints.cpp marker_names.cpp openpose.cpp rig.cpp)
target_link_libraries(myriad_formats
  PUBLIC myriad_geometry myriad_text myriad::opencv_core
  PRIVATE LibArchive::LibArchive nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus myriad::opencv_imgcodecs
          myriad::opencv_imgproc myriad::yaml-cpp)
# toml++ is slow to optimise, and reads one small file a run.
set_source_files_properties(calibration_toml.cpp PROPERTIES COMPILE_OPTIONS -O0)
