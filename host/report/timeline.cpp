#include "report/timeline.hpp"

namespace myriad {

void Timeline::add(double time, Status status) {
  if (!stretches_.empty()) stretches_.back().span.to = time;
  if (stretches_.empty() || stretches_.back().status != status) stretches_.push_back({status, {time, time}});
}

Figure Timeline::figure(Plot plot) const {
  const double end = stretches_.empty() ? 0 : stretches_.back().span.to;
  const double unit = end > 600 ? 60 : 1;
  plot.x.label = unit == 1 ? "time (s)" : "time (min)";
  plot.series.push_back({.points = {{0, gap.y}, {end, gap.y}}});  // Invisible, but it stretches the axis.
  for (Plot::Series& series : plot.series) {
    for (Point& point : series.points) point.x /= unit;
  }

  for (const Status shaded : {Status::ambiguous, Status::lost}) {
    std::vector<Plot::Span> spans;
    for (const auto& [status, span] : stretches_) {
      if (status != shaded) continue;
      // Stretches less than a pixel apart are joined, which bounds their number.
      if (spans.empty() || std::abs(span.from - spans.back().to * unit) > end / 500)
        spans.push_back({span.from / unit});
      spans.back().to = span.to / unit;
    }
    if (!spans.empty()) plot.shadings.push_back({to_string(shaded), colour_of(shaded), spans});
  }
  return {plot.svg()};
}

}  // namespace myriad
