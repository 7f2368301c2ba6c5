#pragma once
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace myriad {

/// One value of a ROS 1 or ROS 2 parameter file.
struct RosParameter {
  /// Its keys from the top, as in "/robot1/amcl/initial_pose/x", however the file nests them or joins them.
  std::string path;
  /// Where `ros__parameters` stood in the path, and so the node's name ends. A ROS 1 file does not say.
  std::size_t node_length = std::string::npos;
  std::string value{};  ///< A list is its items, separated by commas.
  std::size_t line = 0;
};

/// In the file's order. Throws InputError if it is not YAML, or is too large once its aliases are written out.
std::vector<RosParameter> read_ros_parameters(const std::filesystem::path& file, std::string_view wanted);

}  // namespace myriad
