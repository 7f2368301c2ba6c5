#include "formats/map_image.hpp"

#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <sstream>

#include "formats/decode_image.hpp"
#include "formats/files.hpp"
#include "myriad/error.hpp"
#include "myriad/occupancy_grid.hpp"

namespace myriad {
namespace {

bool is_text_pnm(std::string_view bytes) { return bytes.starts_with("P2") || bytes.starts_with("P3"); }
bool is_binary_pnm(std::string_view bytes) { return bytes.starts_with("P5") || bytes.starts_with("P6"); }

/// The value of white in a decoded image. OpenCV applies a PNM's maxval only to 8-bit text files.
double white_level(const cv::Mat& image, const std::string& bytes) {
  const bool deep = image.depth() == CV_16U;
  if (!is_binary_pnm(bytes) && !(is_text_pnm(bytes) && deep)) return deep ? 65535 : 255;
  std::istringstream header(bytes.substr(2, 1 << 16));
  int value = 0;
  for (int field = 0; field < 3; ++field) {  // Width, height, maxval.
    for (std::string comment; (header >> std::ws).peek() == '#';) std::getline(header, comment);
    header >> value;
  }
  return value;
}

/// The one level that a grey PNG may declare transparent, which OpenCV passes over.
std::optional<int> transparent_level(std::string_view bytes) {
  constexpr std::size_t depth_at = 24;
  if (!bytes.starts_with("\x89PNG")) return std::nullopt;
  const std::size_t chunk = bytes.substr(0, bytes.find("IDAT")).find(std::string_view("\0\0\0\2tRNS", 8));
  if (chunk == std::string_view::npos) return std::nullopt;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  const int level = byte(chunk + 8) << 8 | byte(chunk + 9), depth = byte(depth_at);
  return depth < 8 ? level * 255 / ((1 << depth) - 1) : level;
}

}  // namespace

MapImage read_map_image(const std::filesystem::path& file) {
  std::string bytes = read_bytes(file, "the map's image under 'image' in its YAML file");
  if (is_text_pnm(bytes)) bytes += '\n';  // OpenCV needs something after the last number.
  cv::Mat image = decode_image(bytes, cv::IMREAD_UNCHANGED);
  if (image.empty() || image.channels() == 2 || (image.depth() != CV_8U && image.depth() != CV_16U)) {
    throw InputError({file}, "is cut off, damaged or not an image; save the map again as an 8- or 16-bit PGM or PNG");
  }
  if (std::max(image.cols, image.rows) > OccupancyGrid::max_side || image.total() > OccupancyGrid::max_cells) {
    throw InputError({file}, fmt::format("is {} x {} pixels; crop or shrink it to at most {} a side and {} in all",
                                         image.cols, image.rows, OccupancyGrid::max_side, OccupancyGrid::max_cells));
  }

  MapImage result;
  const double white = white_level(image, bytes);
  if (image.channels() == 4) {
    cv::Mat alpha;
    cv::extractChannel(image, alpha, 3);
    result.see_through = alpha < white;
  } else if (const auto level = transparent_level(bytes)) {
    result.see_through = image == *level;
  }
  if (image.channels() > 1) cv::cvtColor(image, image, cv::COLOR_BGR2GRAY);
  image.convertTo(image, CV_8U, 255 / white);  // In place, which as a rule leaves nothing to do.
  result.grey = image;
  return result;
}

}  // namespace myriad
