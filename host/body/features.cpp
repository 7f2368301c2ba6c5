#include "body/features.hpp"

#include <opencv2/imgproc.hpp>

#include "myriad/buffer.hpp"

namespace myriad::body {
namespace {

std::vector<std::uint8_t> cells_of(const cv::Mat& levels, std::uint8_t outside) {
  return table_cells({levels.data, levels.total()}, levels.cols, outside);
}

/// A deep shadow passes for foreground, but its outline is soft, or is an edge that the background has too.
bool is_new_edge(const cv::Mat& image, const cv::Mat& background, cv::Point2f inside, cv::Point2f outside) {
  constexpr float least_step = 12, shaded_share = 0.4F;
  const cv::Rect2f bounds({}, background.size());
  if (!bounds.contains(inside) || !bounds.contains(outside)) return true;
  const auto step = [&](const cv::Mat& pixels) {
    return cv::Vec3f(pixels.at<cv::Vec3b>(inside.y, inside.x)) - cv::Vec3f(pixels.at<cv::Vec3b>(outside.y, outside.x));
  };
  const cv::Vec3f before = step(background);
  return cv::norm(step(image) - before) > least_step + shaded_share * cv::norm(before);
}

}  // namespace

std::vector<std::uint8_t> silhouette_cells(const cv::Mat& mask) {
  cv::Mat inner, distance, levels;
  cv::erode(mask, inner, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  cv::distanceTransform(mask == inner, distance, cv::DIST_L2, cv::DIST_MASK_3);
  cv::subtract(0, distance, distance, mask);
  distance.convertTo(levels, CV_8U, 1 / pixels_per_level, outline_level - 0.5 / pixels_per_level);
  return cells_of(levels, UINT8_MAX);
}

std::vector<std::uint8_t> edge_cells(const cv::Mat& image) {
  constexpr float edge_reach = 4, strong = 50;
  cv::Mat edges, distance, levels;
  cv::Canny(image, edges, strong / 2, strong);
  cv::distanceTransform(~edges, distance, cv::DIST_L2, cv::DIST_MASK_3);
  cv::Mat(cv::min(distance, edge_reach)).convertTo(levels, CV_8U, 1 / pixels_per_level);
  return cells_of(levels, edge_reach / pixels_per_level);
}

std::vector<OutlinePoint> outline_of(const cv::Mat& mask, const cv::Mat& image, const cv::Mat& background) {
  constexpr int shortest = 16, spacing = 4;
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(mask, contours, cv::RETR_LIST, cv::CHAIN_APPROX_NONE);
  std::vector<OutlinePoint> outline;
  for (const auto& contour : contours) {
    const int count = std::ssize(contour);
    if (count < shortest || cv::contourArea(contour, true) > 0) continue;  // A speck or a hole.
    for (int i = 0; i < count; i += spacing) {
      const cv::Point2f at = contour[i], along = contour[(i + 3) % count] - contour[(i + count - 3) % count];
      const cv::Point2f inward = cv::Point2f(along.y, -along.x) / std::max(cv::norm(along), 1.0);
      const auto inside = [&](float depth) { return at + depth * inward + cv::Point2f(0.5F, 0.5F); };
      if (!is_new_edge(image, background, inside(1.5F), inside(-2))) continue;
      // What is thinner than a wrist, such as the leg of a chair, counts for little.
      const auto goes = [&](float depth) {
        return cv::Rect2f({}, mask.size()).contains(inside(depth)) && mask.at<uchar>(inside(depth).y, inside(depth).x);
      };
      const float solid = !goes(5.5F) ? 0.05F : goes(8.0F) ? 1 : 0.2F;
      outline.push_back({{at.x + 0.5F, at.y + 0.5F}, 0, spacing * solid});
    }
  }
  return outline;
}

}  // namespace myriad::body
