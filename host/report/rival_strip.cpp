#include "report/rival_strip.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/map_figure.hpp"
#include "report/map_view.hpp"
#include "report/text.hpp"

namespace myriad {
namespace {

constexpr std::size_t panels = 4;

/// A dot, and a line of so many metres along the heading.
void add_pose(std::vector<Layer>& layers, const OccupancyGrid& map, const Pose2& pose, double length, Colour colour) {
  layers.push_back({{on_grid(map, pose), on_grid(map, pose * Pose2{length})}, {colour, 2}});
  layers.push_back({{on_grid(map, pose)}, {colour, 8, svg::Stroke::dots}});
}

}  // namespace

void RivalStrip::add(double seconds, const PoseEstimate& estimate) {
  if (estimate.status == Status::tracking) is_last_open_ = false;
  if (estimate.rivals.empty()) return;
  double doubt = 0;
  for (const RivalPose& rival : estimate.rivals) doubt += rival.weight;

  if (is_last_open_ || moments_.size() == panels) {
    const auto weakest = is_last_open_ ? moments_.end() - 1 : std::ranges::min_element(moments_, {}, &Moment::doubt);
    if (doubt <= weakest->doubt) return;
    moments_.erase(weakest);
  }
  moments_.push_back({seconds, estimate, doubt});
  is_last_open_ = true;
}

std::vector<Figure> RivalStrip::figures(const Region& known) const {
  constexpr int pixels = 520;
  std::vector<Figure> figures;
  for (const Moment& moment : moments_) {
    const PoseEstimate& estimate = moment.estimate;
    Region region;
    region.hold(on_grid(map_, estimate.map_from_base));
    for (const RivalPose& rival : estimate.rivals) region.hold(on_grid(map_, rival.map_from_base));
    // The margin is room for the labels.
    const double extent = std::max({region.width(), region.height(), 8.0});
    region = surroundings(region, extent / 3, known).grown(extent / 12);

    std::vector<Layer> layers;
    std::vector<Label> labels;
    for (const RivalPose& rival : estimate.rivals) {
      add_pose(layers, map_, rival.map_from_base, extent / 12, palette::purple);
      labels.push_back({on_grid(map_, rival.map_from_base), percent(rival.weight)});
    }
    add_pose(layers, map_, estimate.map_from_base, extent / 12, colour_of(estimate.status));
    figures.push_back({map_figure(map_, region, pixels, pixels, layers, labels),
                       fmt::format("{:.1f} s", moment.seconds),
                       {{to_string(estimate.status), layers.back().pen}}});
  }
  return figures;
}

}  // namespace myriad
