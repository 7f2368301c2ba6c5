#include "localization/wall_distances.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <span>
#include <utility>
#include <vector>

namespace myriad {
namespace {

constexpr double reach_in_sigmas = 5;  // Beyond it, every field is at its floor.
constexpr int blur = 2;                // The cells of "unknown" that a soft-edged picture has before its walls.
constexpr int farthest_code = (1 << 15) - 1;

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
  reach_ = std::max(margin, static_cast<int>(256 / WallGaps::per_cell));
  corner_ = box.tl() - cv::Point(margin, margin);
  codes_.create(box.height + 2 * margin, box.width + 2 * margin);

  // On a large map, fresh memory costs more than the arithmetic. So the work is done in overlapping squares.
  const int side = 8 * reach_, overlap = reach_ + 16, columns = (codes_.cols - 1) / side + 1;
  cv::parallel_for_(
      {0, columns * ((codes_.rows - 1) / side + 1)},
      [&](const cv::Range& squares) {
        cv::Mat1b open, is_free;
        cv::Mat1f distances;
        for (int k = squares.start; k < squares.end; ++k) {
          const cv::Rect part =
              cv::Rect(k % columns * side, k / columns * side, side, side) & cv::Rect({}, codes_.size());
          const cv::Rect around = part + corner_ - cv::Point(overlap, overlap) + cv::Size(2 * overlap, 2 * overlap);
          const cv::Rect known = around & box, inner({overlap, overlap}, part.size());
          open.create(around.size());
          is_free.create(around.size());
          open = 255;
          is_free = 0;
          cv::bitwise_not(wall_faces(grid(known)), open(known - around.tl()));
          cv::bitwise_and(grid(known) == static_cast<int>(Cell::free), 1, is_free(known - around.tl()));
          cv::distanceTransform(open, distances, cv::DIST_L2, cv::DIST_MASK_PRECISE);
          cv::Mat1w codes = codes_(part);
          cv::Mat(cv::min(distances(inner), reach_))
              .convertTo(codes, CV_16U, static_cast<double>(farthest_code) / reach_);
          cv::addWeighted(codes, 2, is_free(inner), 1, 0, codes, CV_16U);
        }
      },
      cv::getNumThreads() * 4.0);
}

cv::Mat1b WallDistances::tabulate(int step, const std::function<int(double, bool)>& byte_for) const {
  std::vector<std::uint8_t> byte_at(1 << 16);
  for (int code = 0; code < 1 << 16; ++code)
    byte_at[code] = cv::saturate_cast<std::uint8_t>(
        byte_for(static_cast<double>(code >> 1) * reach_ / farthest_code, code % 2 == 1));
  cv::Mat1b bytes(codes_.rows / step, codes_.cols / step);
  cv::parallel_for_({0, bytes.rows}, [&](const cv::Range& rows) {
    for (int row = rows.start; row < rows.end; ++row) {
      const std::uint16_t* code = codes_[row * step + step / 2] + step / 2;
      for (std::uint8_t& byte : std::span(bytes[row], bytes.cols)) byte = byte_at[*std::exchange(code, code + step)];
    }
  });
  return bytes;
}

FieldBuffer WallDistances::field(const Device& device, double sigma, double floor) const {
  // A wall is known no better than to its cell.
  const double sigma_in_cells = std::max(sigma / resolution_, 0.7);
  // An odd step puts each coarse cell's centre on a fine one's.
  const int step = 1 + 2 * static_cast<int>(sigma_in_cells / 3.5);

  constexpr int most = LikelihoodField::highest_cost;
  // People and furniture stand in free space; a beam that ends behind a wall is harder to explain.
  constexpr int most_if_free = most * 3 / 5;
  const double nats = std::log((1 + floor) / floor);
  const cv::Mat1b costs = tabulate(step, [&](double distance, bool is_free) {
    const double likelihood = std::exp(-0.5 * square(std::min(distance / sigma_in_cells, reach_in_sigmas))) + floor;
    return std::min(cvRound(most * std::log((1 + floor) / likelihood) / nats), is_free ? most_if_free : most);
  });

  TableBuffer table(device, {costs.data, costs.total()}, costs.cols, most);
  const LikelihoodField field{.costs = table.table(),
                              .cells_per_metre = static_cast<float>(1 / (step * resolution_)),
                              .origin = {-static_cast<float>(corner_.x) / step, -static_cast<float>(corner_.y) / step},
                              .nats_per_cost = static_cast<float>(nats / most)};
  return {std::move(table), field};
}

GapsBuffer WallDistances::gaps(const Device& device) const {
  const cv::Mat1b bytes = tabulate(1, [](double distance, bool) { return cvRound(distance * WallGaps::per_cell); });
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
