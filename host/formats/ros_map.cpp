#include "myriad/formats/ros_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iomanip>

#include "formats/files.hpp"
#include "formats/map_image.hpp"
#include "formats/map_yaml.hpp"

namespace myriad {
namespace {

// What ROS's map savers write.
constexpr std::uint8_t occupied_grey = 0, free_grey = 254, unknown_grey = 205;

/// Nav2's occupancy in per cent (Jazzy and later), or -1.
long occupancy(int grey, const MapYaml& yaml) {
  if (yaml.mode == MapMode::raw) return grey;
  const double p = (yaml.negate ? grey : 255 - grey) / 255.0;
  if (p >= yaml.occupied_thresh) return 100;
  if (p <= yaml.free_thresh) return 0;
  if (yaml.mode == MapMode::trinary) return -1;
  return std::lround(100 * (p - yaml.free_thresh) / (yaml.occupied_thresh - yaml.free_thresh));
}

/// As in AMCL, only what is certain counts as free or occupied.
Cell to_cell(long occupancy) { return occupancy == 0 ? Cell::free : occupancy == 100 ? Cell::occupied : Cell::unknown; }

std::uint8_t to_grey(Cell cell) {
  return cell == Cell::free ? free_grey : cell == Cell::occupied ? occupied_grey : unknown_grey;
}

OccupancyGrid to_grid(const MapImage& image, const MapYaml& yaml) {
  std::array<Cell, 256> cell_of{};
  for (int grey = 0; grey < 256; ++grey) cell_of[grey] = to_cell(occupancy(grey, yaml));

  const int width = image.grey.cols, height = image.grey.rows;
  OccupancyGrid grid{width, height, yaml.resolution, yaml.origin, std::vector<Cell>(image.grey.total())};
  Cell* cells = grid.cells.data();
  for (int row = height - 1; row >= 0; --row, cells += width) {
    std::transform(image.grey[row], image.grey[row] + width, cells, [&](std::uint8_t grey) { return cell_of[grey]; });
    if (image.see_through.empty()) continue;
    std::transform(cells, cells + width, image.see_through[row], cells,
                   [](Cell cell, std::uint8_t see_through) { return see_through != 0 ? Cell::unknown : cell; });
  }
  return grid;
}

/// Older Nav2 savers write a free_thresh that turns their own "unknown" into free space.
bool loses_unknown(const OccupancyGrid& grid, const MapImage& image, const MapYaml& yaml) {
  const int grey = yaml.negate ? 255 - unknown_grey : unknown_grey;
  return occupancy(grey, yaml) == 0 &&
         std::find(image.grey.datastart, image.grey.dataend, grey) != image.grey.dataend &&
         std::find(grid.cells.begin(), grid.cells.end(), Cell::unknown) == grid.cells.end();
}

}  // namespace

RosMap read_ros_map(const std::filesystem::path& yaml) {
  const MapYaml header = read_map_yaml(yaml);
  const MapImage image = read_map_image(yaml.parent_path() / header.image);
  RosMap map{to_grid(image, header), {}};
  if (loses_unknown(map.grid, image, header)) {
    map.warnings.push_back(
        fmt::format("{}: no cell is unknown, as free_thresh {} makes grey {} free; set it to 0.196 if that grey is "
                    "unexplored space",
                    yaml.string(), header.free_thresh, unknown_grey));
  }
  return map;
}

void write_ros_map(const std::filesystem::path& yaml, const OccupancyGrid& grid) {
  const auto image = std::filesystem::path(yaml).replace_extension(".pgm");
  std::ofstream pixels(image, std::ios::binary);
  pixels << fmt::format("P5\n{} {}\n255\n", grid.width, grid.height);
  for (int j = grid.height - 1; j >= 0; --j) {
    for (int i = 0; i < grid.width; ++i) pixels.put(to_grey(grid.at(i, j)));
  }
  finish_writing(pixels, image);

  const Pose2& origin = grid.map_from_grid;
  std::ofstream text(yaml);
  text << "image: " << std::quoted(image.filename().string())
       << fmt::format("\nresolution: {}\norigin: [{}, {}, {}]\n", grid.resolution, origin.x, origin.y, origin.yaw)
       << "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";
  finish_writing(text, yaml);
}

}  // namespace myriad
