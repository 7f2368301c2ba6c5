#pragma once
#include <filesystem>
#include <opencv2/core/mat.hpp>

namespace myriad {

/// A map's picture, whatever its file's format and depth. Row 0 is the top.
struct MapImage {
  cv::Mat1b grey;         ///< From 0 (black) to 255.
  cv::Mat1b see_through;  ///< Not 0 where a pixel is less than opaque. Empty if the file has no transparency.
};

/// Throws InputError if the file is no whole image, or is too large for an OccupancyGrid.
MapImage read_map_image(const std::filesystem::path& file);

}  // namespace myriad
