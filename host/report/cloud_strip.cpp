#include "report/cloud_strip.hpp"

#include <bit>

#include "report/map_figure.hpp"
#include "report/map_view.hpp"

namespace myriad {
namespace {

constexpr std::size_t panels = 4, most_snapshots = 12, most_points = 3000, updates_to_settle = 16;

}  // namespace

void CloudStrip::follow(const PoseEstimate& estimate) {
  wants_cloud_ = false;
  if (!estimate.updated || updates_since_found_ == updates_to_settle) return;
  ++updates_;
  if (updates_since_found_ > 0 || estimate.status == Status::tracking) ++updates_since_found_;
  // A search may take one update or thousands, and changes most at first. So look ever less often, and at its end.
  wants_cloud_ =
      std::has_single_bit(updates_) || updates_since_found_ == 1 || updates_since_found_ == updates_to_settle;
}

void CloudStrip::add(std::span<const Pose2> cloud, std::string caption) {
  if (snapshots_.size() == most_snapshots) snapshots_.erase(snapshots_.begin() + most_snapshots / 2);
  // Draws come in the filter's order, so the first few would not stand for them all.
  std::vector<Point> points(std::min(cloud.size(), most_points));
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = on_grid(map_, cloud[i * cloud.size() / points.size()]);
  snapshots_.push_back({std::move(points), std::move(caption)});
  wants_cloud_ = false;
}

std::vector<Figure> CloudStrip::figures(const Region& known) const {
  constexpr int pixels = 520;
  constexpr double sight = 2.5;  // In metres: enough to show a wall or two beside a tight cloud.
  std::vector<Figure> figures;
  const std::size_t count = std::min(panels, snapshots_.size());
  for (std::size_t panel = 0; panel < count; ++panel) {
    const Snapshot& snapshot = snapshots_[count == 1 ? 0 : panel * (snapshots_.size() - 1) / (count - 1)];
    Region region;
    for (const Point point : snapshot.points) region.hold(point);
    // The halo shows where there are particles at all: a whole rival may fall on one pixel.
    const std::vector<Layer> layers{{snapshot.points, {palette::orange, 13, svg::Stroke::dots, 0.18}},
                                    {snapshot.points, {palette::orange, 1.7, svg::Stroke::dots}}};
    figures.push_back({map_figure(map_, surroundings(region, sight, known), pixels, pixels, layers), snapshot.caption});
  }
  return figures;
}

}  // namespace myriad
