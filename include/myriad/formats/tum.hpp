#pragma once
#include <filesystem>
#include <iosfwd>
#include <vector>

#include "myriad/pose.hpp"

namespace myriad {

/// Reads rows of `time x y z qx qy qz qw`, in file order, as poses in the plane. Throws InputError.
std::vector<StampedPose> read_tum(const std::filesystem::path& file);

/// Writes one row. The time has six decimals, or up to nine where it needs them.
void write_tum(std::ostream& out, const StampedPose& stamped);

}  // namespace myriad
