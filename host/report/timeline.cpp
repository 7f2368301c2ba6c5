#include "report/timeline.hpp"

namespace myriad {

void Timeline::add(double time, Status status) {
  const bool is_tracking = status == Status::tracking;
  if (!was_tracking_) shading_.spans.back().to = time;
  if (was_tracking_ && !is_tracking) shading_.spans.push_back({time, time});
  was_tracking_ = is_tracking;
  end_ = time;
}

Figure Timeline::figure(Plot plot) const {
  const double unit = end_ > 600 ? 60 : 1;
  plot.x.label = unit == 1 ? "time (s)" : "time (min)";
  plot.series.push_back({.points = {{0, gap.y}, {end_, gap.y}}});  // Invisible, but it stretches the axis.
  for (Plot::Series& series : plot.series) {
    for (Point& point : series.points) point.x /= unit;
  }

  // Stretches less than a pixel apart are joined, which bounds their number.
  plot.shading.name = shading_.name;
  auto& spans = plot.shading.spans;
  for (const Plot::Span& span : shading_.spans) {
    if (spans.empty() || std::abs(span.from - spans.back().to * unit) > end_ / 500) spans.push_back({span.from / unit});
    spans.back().to = span.to / unit;
  }
  return {plot.svg()};
}

}  // namespace myriad
