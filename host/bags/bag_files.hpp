#pragma once
#include <filesystem>
#include <vector>

#include "bags/ledger.hpp"

namespace myriad {

inline constexpr std::string_view wanted_bag = "a ROS 1 bag, or a ROS 2 bag's folder or its .mcap or .db3 file";

/// The storage files that a path stands for, in the order of their recording. At least one; throws InputError.
std::vector<std::filesystem::path> bag_files(const std::filesystem::path& path, Ledger& ledger);

}  // namespace myriad
