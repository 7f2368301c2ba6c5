#include "report/svg.hpp"

#include <fmt/core.h>

#include <array>

#include "report/text.hpp"

namespace myriad::svg {

std::string path(std::span<const Point> points, const Pen& pen) {
  constexpr double too_close_to_see = 0.7;
  std::string steps;
  Point last = gap;
  for (const Point point : points) {
    if (distance(point, last) < too_close_to_see) continue;
    // With round caps, a step of no length is a dot. So a line's lone points show too.
    const bool joined = is_finite(last) && pen.stroke != Stroke::dots;
    if (is_finite(point))
      steps += fmt::format("{}{:.1f} {:.1f}{}", joined ? 'L' : 'M', point.x, point.y, joined ? "" : "h0");
    last = point;
  }
  return fmt::format(
      R"(<path d="{}" fill="none" stroke="#{:06x}" stroke-width="{}" opacity="{}"{} stroke-linecap="round" )"
      R"(stroke-linejoin="round" vector-effect="non-scaling-stroke"/>)",
      steps, pen.colour, pen.width, pen.opacity, pen.stroke == Stroke::dashes ? R"( stroke-dasharray="4 4")" : "");
}

std::string swatch(Point left, const Pen& pen) {
  const auto at = [&](double share) { return Point{left.x + share * swatch_width, left.y}; };
  if (pen.stroke == Stroke::dots) return path(std::array{at(0.5)}, pen);
  const double cap = pen.width / 2 / swatch_width;
  return path(std::array{at(cap), at(1 - cap)}, pen);
}

std::string text(Point at, std::string_view words, std::string_view attributes) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", at.x, at.y, attributes, escaped(words));
}

}  // namespace myriad::svg
