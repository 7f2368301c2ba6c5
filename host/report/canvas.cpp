#include "report/canvas.hpp"

#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "report/text.hpp"

namespace myriad::canvas {
namespace {

constexpr int fraction_bits = 4, font = cv::FONT_HERSHEY_DUPLEX;

/// In OpenCV's fixed point. Whatever would overflow it, NaN too, is put well off the picture.
int fixed(double pixels) {
  constexpr double reach = 16000;
  return cvRound(std::fmin(std::fmax(pixels, -reach), reach) * (1 << fraction_bits));
}

/// OpenCV puts whole coordinates at the centres of pixels.
cv::Point fixed(Point point) { return {fixed(point.x - 0.5), fixed(point.y - 0.5)}; }

}  // namespace

// Copying a row is many times quicker than OpenCV's filling with three channels.
cv::Mat blank(cv::Size size, Colour colour) {
  return cv::repeat(cv::Mat(1, size.width, CV_8UC3, bgr(colour)), size.height, 1);
}

void dot(cv::Mat& picture, Point centre, double radius, Colour colour) {
  cv::circle(picture, fixed(centre), fixed(radius), bgr(colour), cv::FILLED, cv::LINE_AA, fraction_bits);
}

void line(cv::Mat& picture, std::span<const Point> points, Colour colour, int width) {
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (!is_finite(points[i - 1]) || !is_finite(points[i])) continue;
    cv::line(picture, fixed(points[i - 1]), fixed(points[i]), bgr(colour), width, cv::LINE_AA, fraction_bits);
  }
}

void fill(cv::Mat& picture, std::span<const Point> outline, Colour colour, double opacity) {
  std::vector<cv::Point> corners;
  for (const Point point : outline) {
    if (is_finite(point)) corners.push_back(fixed(point));
  }
  if (corners.empty()) return;
  cv::Mat filled = opacity < 1 ? picture.clone() : picture;
  cv::fillPoly(filled, std::vector<std::vector<cv::Point>>{corners}, bgr(colour), cv::LINE_AA, fraction_bits);
  if (opacity < 1) cv::addWeighted(filled, opacity, picture, 1 - opacity, 0, picture);
}

double text(cv::Mat& picture, Point at, const std::string& words, Colour colour, int height) {
  const double scale = cv::getFontScaleFromHeight(font, height);
  cv::putText(picture, words, {cvRound(at.x), cvRound(at.y)}, font, scale, bgr(colour), 1, cv::LINE_AA);
  return at.x + cv::getTextSize(words, font, scale, 1, nullptr).width;
}

double key(cv::Mat& picture, Point at, const std::string& name, Colour colour) {
  dot(picture, {at.x, at.y - 5}, 4, colour);
  return text(picture, {at.x + 11, at.y}, name, 0x8190a6, 12) + 20;
}

void label(cv::Mat& picture, const std::string& words, int height) {
  const int width = cv::getTextSize(words, font, cv::getFontScaleFromHeight(font, height), 1, nullptr).width;
  cv::Mat patch = picture(cv::Rect(0, 0, width + height, 2 * height) & cv::Rect({}, picture.size()));
  patch *= 0.35;
  text(patch, {0.5 * height, 1.4 * height}, words, palette::white, height);
}

std::string to_svg(const cv::Mat& picture, std::string_view description) {
  std::vector<std::uint8_t> jpeg;
  cv::imencode(".jpg", picture, jpeg, {cv::IMWRITE_JPEG_QUALITY, 88});
  return fmt::format(R"(<svg role="img" aria-label="{3}" viewBox="0 0 {0} {1}">)"
                     R"(<image width="{0}" height="{1}" href="data:image/jpeg;base64,{2}"/></svg>)",
                     picture.cols, picture.rows, base64(jpeg), escaped(description));
}

}  // namespace myriad::canvas
