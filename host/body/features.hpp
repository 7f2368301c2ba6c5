// What scoring reads of a crop. Masks are 8-bit, and images 8-bit BGR.
#pragma once
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "myriad/models/body/scoring.hpp"

namespace myriad::body {

/// The cells of a table of signed distances to the mask's outline.
std::vector<std::uint8_t> silhouette_cells(const cv::Mat& mask);

/// The cells of a table of distances to the image's edges, up to a few pixels.
std::vector<std::uint8_t> edge_cells(const cv::Mat& image);

/// Points along the mask's outline. Given a background, they are only those where the image alone has an edge.
std::vector<OutlinePoint> outline_of(const cv::Mat& mask, const cv::Mat& image, const cv::Mat& background);

}  // namespace myriad::body
