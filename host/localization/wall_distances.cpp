#include "localization/wall_distances.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace myriad {
namespace {

constexpr double reach_in_sigmas = 5;  // Beyond it, every field is at its floor.
constexpr int blur = 2;                // The cells of "unknown" that a soft-edged picture has before its walls.

cv::Mat grown(const cv::Mat& mask, int shape = cv::MORPH_CROSS, int cells = 1) {
  cv::Mat result;
  cv::dilate(mask, result, cv::getStructuringElement(shape, {2 * cells + 1, 2 * cells + 1}));
  return result;
}

/// The occupied cells that a beam can end in. A mapper thickens walls toward the back, where no beam clears them;
/// counting those cells would pull a forward-looking robot ahead, by 3 cm on the Freiburg log.
cv::Mat wall_faces(const cv::Mat& grid) {
  const cv::Mat occupied = grid == static_cast<int>(Cell::occupied), open = ~occupied;
  cv::Mat floor = grid == static_cast<int>(Cell::free);
  for (int i = 0; i < blur; ++i) floor = grown(floor) & open;
  const cv::Mat faces = occupied & grown(floor);
  // A wall with no free space near it may be seen from either side.
  constexpr int thickest = 6;
  return faces | (occupied & grown(open) & ~grown(faces, cv::MORPH_RECT, thickest));
}

}  // namespace

WallDistances::WallDistances(const OccupancyGrid& map, double widest_sigma) : resolution_(map.resolution) {
  const cv::Mat grid(map.height, map.width, CV_8U, const_cast<Cell*>(map.cells.data()));
  cv::Rect box = cv::boundingRect(grid == static_cast<int>(Cell::occupied));
  if (box.empty()) throw MapError("the map has no occupied cell; check its occupied_thresh and negate");
  box = (box - cv::Point(blur + 1, blur + 1) + cv::Size(2 * blur + 2, 2 * blur + 2)) & cv::Rect({}, grid.size());

  // Without a margin, a beam just past an outer wall would cost more than one just short of it.
  const int margin = 2 + static_cast<int>(reach_in_sigmas * std::max(widest_sigma / resolution_, 1.0));
  cv::Mat open;
  cv::copyMakeBorder(~wall_faces(grid(box)), open, margin, margin, margin, margin, cv::BORDER_CONSTANT, 255);
  cv::distanceTransform(open, cells_, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  cv::copyMakeBorder(grid(box) == static_cast<int>(Cell::free), is_free_, margin, margin, margin, margin,
                     cv::BORDER_CONSTANT, 0);
  corner_ = box.tl() - cv::Point(margin, margin);
}

FieldBuffer WallDistances::field(const Device& device, double sigma, double floor) const {
  // A wall is known no better than to its cell.
  const double sigma_in_cells = std::max(sigma / resolution_, 0.7);
  // An odd step puts each coarse cell's centre on a fine one's.
  const int step = 1 + 2 * static_cast<int>(sigma_in_cells / 5);

  constexpr int most = LikelihoodField::highest_cost, levels = 1024;
  const double nats = std::log((1 + floor) / floor);
  std::array<std::uint8_t, levels + 1> cost_at{};
  for (int level = 0; level <= levels; ++level) {
    const double likelihood = std::exp(-0.5 * square(reach_in_sigmas * level / levels)) + floor;
    cost_at[level] = static_cast<std::uint8_t>(std::lround(most * std::log((1 + floor) / likelihood) / nats));
  }

  const auto levels_per_cell = static_cast<float>(levels / (reach_in_sigmas * sigma_in_cells));
  // People and furniture stand in free space; a beam that ends behind a wall is harder to explain.
  constexpr std::uint8_t clutter_cost = most * 3 / 5;
  cv::Mat1b costs(cells_.rows / step, cells_.cols / step);
  costs.forEach([&](std::uint8_t& cost, const int* at) {
    const int row = at[0] * step + step / 2, column = at[1] * step + step / 2;
    const float distance = cells_(row, column);
    cost = cost_at[static_cast<int>(std::min<float>(distance * levels_per_cell, levels))];
    if (is_free_(row, column)) cost = std::min(cost, clutter_cost);
  });

  TableBuffer table(device, {costs.data, costs.total()}, costs.cols, most);
  const LikelihoodField field{.costs = table.table(),
                              .cells_per_metre = static_cast<float>(1 / (step * resolution_)),
                              .origin = {-static_cast<float>(corner_.x) / step, -static_cast<float>(corner_.y) / step},
                              .nats_per_cost = static_cast<float>(nats / most)};
  return {std::move(table), field};
}

GapsBuffer WallDistances::gaps(const Device& device) const {
  cv::Mat1b bytes;
  cells_.convertTo(bytes, CV_8U, WallGaps::per_cell);
  // Whatever lies outside is no nearer to a wall than the rim is.
  std::uint8_t outside = UINT8_MAX;
  for (const cv::Mat1b& side : {bytes.row(0), bytes.row(bytes.rows - 1), bytes.col(0), bytes.col(bytes.cols - 1)})
    outside = std::min(outside, *std::min_element(side.begin(), side.end()));
  TableBuffer table(device, {bytes.data, bytes.total()}, bytes.cols, outside);
  const WallGaps gaps{.table = table.table(),
                      .cells_per_metre = static_cast<float>(1 / resolution_),
                      .origin = {-static_cast<float>(corner_.x), -static_cast<float>(corner_.y)}};
  return {std::move(table), gaps};
}

}  // namespace myriad
