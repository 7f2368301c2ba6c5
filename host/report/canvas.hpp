#pragma once
#include <opencv2/core/mat.hpp>
#include <span>
#include <string>

#include "report/colour.hpp"
#include "report/point.hpp"

/// Smooth marks on a video's frame, placed to a fraction of a pixel. Points may lie anywhere, or be NaN.
namespace myriad::canvas {

inline cv::Vec3b bgr(Colour colour) { return cv::Vec3i(colour & 255, colour >> 8 & 255, colour >> 16); }

cv::Mat blank(cv::Size size, Colour colour);

void dot(cv::Mat& picture, Point centre, double radius, Colour colour);

/// A point that is not finite leaves a gap.
void line(cv::Mat& picture, std::span<const Point> points, Colour colour, int width = 1);

void fill(cv::Mat& picture, std::span<const Point> outline, Colour colour, double opacity = 1);

/// Writes ASCII text with its baseline at `at`, and returns the x at which it ends.
double text(cv::Mat& picture, Point at, const std::string& words, Colour colour, int height = 14);

/// An entry of a legend, with its baseline at `at`. Returns the x for the next.
double key(cv::Mat& picture, Point at, const std::string& name, Colour colour);

/// Text on a dark patch in the top left corner.
void label(cv::Mat& picture, const std::string& words, int height = 12);

/// The picture as a figure of a page. `description` is for those who cannot see it.
std::string to_svg(const cv::Mat& picture, std::string_view description);

}  // namespace myriad::canvas
