#pragma once
#include <filesystem>
#include <ostream>

#include "myriad/contour_tracker.hpp"

namespace myriad::contour {

/// The shape vector's columns.
inline constexpr std::array<const char*, shape_size> field_names{"x", "y", "angle", "log_scale", "stretch", "shear"};

/// The columns titled x and y, or else the only two.
Outline read_outline(const std::filesystem::path& file);

void write_track(std::ostream& out, std::span<const ContourEstimate> track, int first_frame, double fps);

/// The shapes and statuses that `write_track` wrote.
std::vector<ContourEstimate> read_track(const std::filesystem::path& file);

}  // namespace myriad::contour
