#pragma once
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "myriad/error.hpp"

namespace myriad {

struct AmclParameter {
  std::string name;   ///< As Nav2 writes it: "initial_pose.x".
  std::string value;  ///< A list is its items, separated by commas.
  Place place;
};

/// The parameters of one AMCL node, in the file's order.
struct AmclNode {
  std::string name;  ///< Such as "/robot1/amcl". A flat ROS 1 file has none.
  bool is_ros2 = false;
  std::vector<AmclParameter> parameters{};
};

/// Finds AMCL among the nodes of a Nav2 or ROS 1 parameter file. Throws InputError if there is no such node, or if
/// there are several and `name` does not choose one.
AmclNode read_amcl_node(const std::filesystem::path& file, const std::string& name = {});

/// Why a parameter is not carried over, unless its value gives a reason to.
std::string_view why_not_carried(const std::string& parameter);

}  // namespace myriad
