#include "report/map_view.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "report/canvas.hpp"
#include "report/round_number.hpp"
#include "report/text.hpp"

namespace myriad {
namespace {

/// The grid's own memory as an image, whose first row is the bottom of the map.
cv::Mat cells_of(const OccupancyGrid& map) {
  return {map.height, map.width, CV_8U, const_cast<Cell*>(map.cells.data())};
}

/// `share` is that of `ink`, from 0 to 255.
cv::Vec3b blend(cv::Vec3b paper, cv::Vec3b ink, int share) {
  for (int c = 0; c < 3; ++c) paper[c] = (ink[c] * share + paper[c] * (255 - share)) / 255;
  return paper;
}

/// The share of the cells that are of a kind, from 0 to 255, with about `run` rows made into one. Resizing the mask of
/// a large site would take several times as long.
cv::Mat shares_of(const cv::Mat& cells, Cell kind, int run) {
  if (run < 2) return cells == static_cast<int>(kind);
  cv::Mat1b shares(std::max(1, cells.rows / run), cells.cols);
  const auto first = [&](std::int64_t row) { return static_cast<int>(row * cells.rows / shares.rows); };
  for (int row = 0; row < shares.rows; ++row)
    cv::reduce(cells.rowRange(first(row), first(row + 1)) == static_cast<int>(kind), shares.row(row), 0,
               cv::REDUCE_AVG);
  return shares;
}

/// The stretch of an axis that holds all but the outermost 0.5% of these counts at each end.
cv::Range bulk(const std::vector<int>& counts) {
  const int spare = std::accumulate(counts.begin(), counts.end(), 0) / 200;
  cv::Range range(0, static_cast<int>(counts.size()));
  if (spare == 0) return range;
  for (int dropped = 0; (dropped += counts[range.start]) <= spare;) ++range.start;
  for (int dropped = 0; (dropped += counts[range.end - 1]) <= spare;) --range.end;
  return range;
}

}  // namespace

Region known_region(const OccupancyGrid& map) {
  std::vector<int> by_column(map.width), by_row(map.height);
  for (int j = 0; j < map.height; ++j) {
    for (int i = 0; i < map.width; ++i) {
      const int known = map.at(i, j) != Cell::unknown;
      by_column[i] += known;
      by_row[j] += known;
    }
  }
  const cv::Range columns = bulk(by_column), rows = bulk(by_row);
  const double cell = map.resolution;
  const Region region{{columns.start * cell, rows.start * cell}, {columns.end * cell, rows.end * cell}};
  return region.grown(0.05 * std::max(region.width(), region.height()));
}

Region surroundings(const Region& subject, double sight, const Region& known) {
  if (subject.empty()) return known;
  Region region = subject.grown(sight).within(known);
  // What strays off the map is worth seeing, but not so far that the map would be lost.
  const Region core = subject.grown(1).within(known.grown(std::max(known.width(), known.height())));
  region.hold(core.low);
  region.hold(core.high);
  return region;
}

MapView::MapView(const Region& region, cv::Size size)
    : size_(size),
      pixels_per_metre_(std::min(size.width / region.width(), size.height / region.height())),
      top_left_{region.centre().x - size.width / pixels_per_metre_ / 2,
                region.centre().y + size.height / pixels_per_metre_ / 2} {}

ScaleBar MapView::scale_bar() const {
  const double metres = round_number_below(size_.width / pixels_per_metre_ / 4);
  return {metres * pixels_per_metre_, metres < 1000 ? compact(metres) + " m" : compact(metres / 1000) + " km"};
}

cv::Mat MapView::draw(const OccupancyGrid& map, const MapColours& colours) const {
  std::array<cv::Vec3b, 256> ground;
  for (int share = 0; share < 256; ++share)
    ground[share] = blend(canvas::bgr(colours.unknown), canvas::bgr(colours.free), share);
  const cv::Mat floor = coverage(map, Cell::free), walls = coverage(map, Cell::occupied);
  cv::Mat picture(size_, CV_8UC3);
  std::transform(floor.datastart, floor.dataend, walls.datastart, picture.ptr<cv::Vec3b>(),
                 [&, ink = canvas::bgr(colours.occupied)](int free_share, int wall_share) {
                   return wall_share == 0 ? ground[free_share] : blend(ground[free_share], ink, wall_share);
                 });
  return picture;
}

/// How much of each pixel is of this kind, from 0 to 255.
cv::Mat MapView::coverage(const OccupancyGrid& map, Cell kind) const {
  const double cell = map.resolution, zoom = cell * pixels_per_metre_;
  const Point corner{top_left_.x / cell, top_left_.y / cell};
  const cv::Rect2d seen(corner.x, corner.y - size_.height / zoom, size_.width / zoom, size_.height / zoom);
  const cv::Rect2d padded = seen - cv::Point2d(2, 2) + cv::Size2d(4, 4);
  const cv::Rect window =
      cv::Rect(padded & cv::Rect2d(0, 0, map.width, map.height)) & cv::Rect(0, 0, map.width, map.height);
  if (window.empty()) return cv::Mat::zeros(size_, CV_8U);

  cv::Mat mask = shares_of(cells_of(map)(window), kind, cvFloor(std::min(0.9 / zoom, 64.0)));
  if (zoom < 1) {
    cv::resize(mask, mask, {cvCeil(window.width * zoom), cvCeil(window.height * zoom)}, 0, 0, cv::INTER_AREA);
    if (kind == Cell::occupied) mask *= 1 / zoom;  // A wall one cell thick keeps its full colour.
  }

  // OpenCV puts whole coordinates at the centres of pixels, hence the halves.
  const double across = zoom * window.width / mask.cols, up = zoom * window.height / mask.rows;
  const Point origin = pixel({window.x * cell, window.y * cell});
  const cv::Matx23d picture_from_mask(across, 0, origin.x + across / 2 - 0.5, 0, -up, origin.y - up / 2 - 0.5);
  cv::Mat coverage;
  cv::warpAffine(mask, coverage, picture_from_mask, size_);
  // Enlarging spreads an edge over a whole cell; more contrast brings it back to a pixel.
  if (zoom > 1) coverage.convertTo(coverage, CV_8U, zoom, 112 * (1 - zoom));
  return coverage;
}

}  // namespace myriad
