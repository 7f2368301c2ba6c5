#include "localization/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace myriad {
namespace {

constexpr std::size_t probes = 64;

}  // namespace

Viewpoint::Viewpoint(const WallGaps& gaps, const Pose2& grid_from_base, const Pose2& mount)
    : gaps_(gaps),
      mount_(place_of(mount)),
      from_(place_of(grid_from_base * mount)),
      facing_(direction(static_cast<float>(grid_from_base.yaw))),
      near_(std::max(0.15F, 1.5F / gaps.cells_per_metre)) {}

/// In the grid's frame.
SightLine Viewpoint::line_to(Vec2<float> end) const {
  const SightLine line = SightLine::between(mount_, end);
  return {turned(line.along, facing_), line.length};
}

Vec2<float> Viewpoint::point_on(const SightLine& line, float length) const {
  return {from_.x + length * line.along.x, from_.y + length * line.along.y};
}

float Viewpoint::gap_at(const SightLine& line, float length) const { return gaps_.at(point_on(line, length)); }

bool Viewpoint::meets_wall(Vec2<float> along, float reach, float aside) const {
  return gaps_.is_blocked(Vec2<float>{from_.x - aside * along.y, from_.y + aside * along.x}, along, reach);
}

Agreement Viewpoint::agreement(const BeamEnds& ends) const {
  const BeamEnds few = thinned(ends, probes);
  double on_walls = 0, through_walls = 0;
  for (const auto& end : few) {
    const SightLine line = line_to(end);
    // A beam that grazes a corner, or passes a chair's leg, is not held against the pose: the lines on both sides of
    // it must meet a wall too.
    const auto is_stopped = [&](float aside) { return meets_wall(line.along, line.length - 2 * near_, aside); };
    if (is_stopped(0) && is_stopped(0.7F * near_) && is_stopped(-0.7F * near_)) {
      ++through_walls;
    } else if (gap_at(line, line.length) <= near_) {
      ++on_walls;
    }
  }
  return {on_walls / few.size(), through_walls / few.size()};
}

BeamEnds Viewpoint::without_clutter(const BeamEnds& ends, float position_sd, float yaw_sd) const {
  BeamEnds kept = ends;
  std::size_t beyond_walls = 0;
  std::erase_if(kept, [&](Vec2<float> end) {
    const SightLine line = line_to(end);
    if (gap_at(line, line.length) <= 0.4F * near_) return false;
    const float reach = line.length + 0.7F * near_ + position_sd + line.length * yaw_sd;
    const float wall = gaps_.range(from_, line.along, 1.01F * reach);
    beyond_walls += wall < line.length - 2 * near_;
    return wall > reach;
  });
  // Where many beams cross walls, the pose is off, and no judge of what is clutter.
  return beyond_walls * 5 < ends.size() ? kept : ends;
}

Misfit Viewpoint::misfit(const BeamEnds& ends) const {
  Misfit misfit{.cell = 1 / gaps_.cells_per_metre};
  double pairs = 0, last = NAN, xx = 1, xy = 0, yy = 1;
  Vec2<double> normals{};
  for (const auto& end : thinned(ends, probes)) {
    const SightLine line = line_to(end);
    // Only the last stretch is cast, so that a glass door on the way does not matter.
    const float run = 2 * near_, start = line.length - run;
    const float wall = gaps_.range(point_on(line, start), line.along, 2 * run);
    const Vec2<float> before = point_on(line, start + wall - run);
    const float cosine = std::min(1.0F, gaps_.at(before) / run), miss = (run - wall) * cosine;
    const bool is_on_wall = wall > 0 && wall < 2 * run && std::abs(miss) < 0.7F * near_;
    const double previous = std::exchange(last, is_on_wall ? miss : NAN);
    if (!is_on_wall || std::isnan(previous)) continue;
    ++pairs;
    misfit.shared += miss * previous;
    misfit.own += miss * miss;
    misfit.misses += miss;

    const auto rise = [&](float x, float y) {
      return gaps_.at(Vec2<float>{before.x + x, before.y + y}) - gaps_.at(Vec2<float>{before.x - x, before.y - y});
    };
    const auto [x, y] = SightLine::between({}, {rise(near_ / 2, 0), rise(0, near_ / 2)}).along;
    normals = {normals.x + x, normals.y + y};
    xx += x * x, xy += x * y, yy += y * y;
  }
  if (pairs < 8) return {.shared = square(near_ / 4), .cell = misfit.cell};
  misfit.shared /= pairs;
  misfit.own /= pairs * ends.size();
  // By least squares, the move that is a unit along each wall's normal.
  const double determinant = xx * yy - xy * xy;
  misfit.shift = {(yy * normals.x - xy * normals.y) / determinant, (xx * normals.y - xy * normals.x) / determinant};
  // Ragged walls seem opposed too, a little.
  misfit.opposed = std::max(0.0, 0.8 * pairs - 2 - normals.x * misfit.shift.x - normals.y * misfit.shift.y);
  return misfit;
}

}  // namespace myriad
