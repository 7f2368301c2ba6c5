#include "report/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "report/region.hpp"
#include "report/scale.hpp"
#include "report/svg.hpp"
#include "report/text.hpp"

namespace myriad {
namespace {

constexpr double width = 480, margin = 16, line_height = 19, frame_height = 170;
constexpr double letter_width = 7;  // A generous mean: only the viewer knows its font.
constexpr std::array series_colours{palette::blue, palette::orange, palette::green, palette::purple,
                                    palette::teal, palette::pink,   palette::grey,  palette::ink};
constexpr svg::Pen guide_pen{palette::ink, 1, svg::Stroke::dashes};
constexpr double shading_opacity = 0.3;

/// The part of the picture that holds the data.
struct Frame {
  Scale x, y;
  double left, top, right = width - margin, bottom = top + frame_height;

  double column(double value) const { return left + x.fraction(value) * (right - left); }
  double row(double value) const { return bottom - y.fraction(value) * (bottom - top); }
};

std::string tick_label(double tick, const Plot::Axis& axis) {
  return axis.in_full ? fmt::format("{:.11g}", tick) : compact(tick, 11);
}

Frame frame_of(const Plot& plot, double top) {
  std::vector<double> xs, ys;
  for (const auto& series : plot.series) {
    for (const Point point : series.points) xs.push_back(point.x), ys.push_back(point.y);
    for (std::size_t i = 0; i < series.margins.size(); ++i)
      ys.insert(ys.end(), {series.points[i].y - series.margins[i], series.points[i].y + series.margins[i]});
  }
  if (plot.guide) ys.push_back(plot.guide->y);
  const Scale y(ys, plot.y.log);
  std::size_t letters = 4;  // At least, so that neighbouring plots line up.
  for (const double tick : y.ticks()) letters = std::max(letters, tick_label(tick, plot.y).size());
  return {Scale(xs, plot.x.log), y, margin + line_height + letters * letter_width + 4, top};
}

/// The column of the picture that holds a pixel.
std::size_t column_of(double x) { return static_cast<std::size_t>(std::clamp(x, 0.0, width)); }

/// A series in pixels. Of a long one's points in each column, only the highest, the lowest and one gap are kept.
std::vector<Point> pixels_of(const std::vector<Point>& points, const Frame& frame) {
  const auto pixel_at = [&](std::size_t i) { return Point{frame.column(points[i].x), frame.row(points[i].y)}; };
  constexpr std::size_t none = -1;
  struct Column {
    std::size_t highest = none, lowest = none, gap = none;
    double top = HUGE_VAL, bottom = -HUGE_VAL;
  };
  std::vector<Column> columns(width + 1);
  std::vector<std::size_t> kept;
  for (std::size_t i = 0, last = 0; i < points.size(); ++i) {
    if (points.size() <= 2 * width) kept.push_back(i);
    const Point pixel = pixel_at(i);
    if (!is_finite(pixel)) {
      columns[last].gap = i;
      continue;
    }
    Column& column = columns[last = column_of(pixel.x)];
    if (pixel.y < column.top) column.top = pixel.y, column.highest = i;
    if (pixel.y > column.bottom) column.bottom = pixel.y, column.lowest = i;
  }
  for (const Column& column : columns) kept.insert(kept.end(), {column.highest, column.lowest, column.gap});
  std::vector<Point> pixels;
  for (const std::size_t i : std::set(kept.begin(), kept.end()))
    if (i != none) pixels.push_back(pixel_at(i));
  return pixels;
}

/// The pens that draw a series, one over the other.
std::vector<svg::Pen> pens_of(const Plot& plot, std::size_t index) {
  const Plot::Series& series = plot.series[index];
  const Colour colour = series_colours[index % series_colours.size()];
  const bool dense = series.points.size() > width / 2;
  std::vector<svg::Pen> pens;
  if (series.marks != Plot::Marks::dots) pens.push_back({colour, dense ? 1.1 : 1.8, svg::Stroke::line, 0.9});
  if (series.marks != Plot::Marks::line || series.points.size() == 1) {
    pens.push_back({colour, dense ? 2.5 : 6, svg::Stroke::dots});
  }
  return pens;
}

std::string draw_series(const Plot& plot, std::size_t index, const Frame& frame) {
  const std::vector<Point> pixels = pixels_of(plot.series[index].points, frame);
  std::string marks;
  for (const svg::Pen& pen : pens_of(plot, index)) marks += svg::path(pixels, pen);
  return marks;
}

/// In each column of pixels, the band is as wide as it gets there.
std::string draw_band(const Plot& plot, std::size_t index, const Frame& frame) {
  const Plot::Series& series = plot.series[index];
  std::vector<Region> columns(width + 1);
  for (std::size_t i = 0; i < series.margins.size(); ++i) {
    for (const double side : {-series.margins[i], series.margins[i]}) {
      const Point pixel{frame.column(series.points[i].x), frame.row(series.points[i].y + side)};
      if (is_finite(pixel)) columns[column_of(pixel.x + 0.5)].hold(pixel);
    }
  }
  std::erase_if(columns, std::mem_fn(&Region::empty));
  if (columns.empty()) return "";
  std::string upper, lower;
  for (const Region& reach : columns) {
    upper += fmt::format("{:.1f},{:.1f} ", reach.centre().x, reach.low.y);
    lower.insert(0, fmt::format("{:.1f},{:.1f} ", reach.centre().x, reach.high.y));
  }
  return fmt::format(R"(<polygon points="{}{}" fill="#{:06x}" opacity="0.18"/>)", upper, lower,
                     pens_of(plot, index).front().colour);
}

/// Flows the keys into lines, and moves `baseline` down to the last of them.
std::string draw_legend(const Plot& plot, double& baseline) {
  std::string marks;
  double left = width;
  const auto add = [&](const std::string& name, const std::vector<svg::Pen>& pens) {
    if (name.empty()) return;
    const double indent = svg::swatch_width + 6, length = indent + name.size() * letter_width;
    if (left + length > width - margin) left = margin, baseline += line_height;
    for (const svg::Pen& pen : pens) marks += svg::swatch({left, baseline - 4}, pen);
    marks += svg::text({left + indent, baseline}, name);
    left += length + 14;
  };
  for (std::size_t i = 0; i < plot.series.size(); ++i) add(plot.series[i].name, pens_of(plot, i));
  if (plot.guide) add(plot.guide->label, {guide_pen});
  for (const Plot::Shading& shading : plot.shadings)
    add(shading.name, {{shading.colour, 10, svg::Stroke::line, shading_opacity}});
  return marks;
}

std::string draw_axes(const Plot& plot, const Frame& frame) {
  std::string marks;
  std::vector<Point> grid;
  for (const double tick : frame.x.ticks()) {
    const double column = frame.column(tick);
    grid.insert(grid.end(), {{column, frame.top}, {column, frame.bottom}, gap});
    marks += svg::text({column, frame.bottom + line_height - 2}, tick_label(tick, plot.x), R"(text-anchor="middle")");
  }
  for (const double tick : frame.y.ticks()) {
    const double row = frame.row(tick);
    grid.insert(grid.end(), {{frame.left, row}, {frame.right, row}, gap});
    marks += svg::text({frame.left - 6, row + 4}, tick_label(tick, plot.y), R"(text-anchor="end")");
  }
  return marks + svg::path(grid, {palette::mist}) +
         svg::path(std::array{Point{frame.left, frame.bottom}, Point{frame.right, frame.bottom}}, {palette::grey}) +
         svg::text({(frame.left + frame.right) / 2, frame.bottom + 2 * line_height - 2}, plot.x.label,
                   R"(text-anchor="middle")") +
         svg::text({-(frame.top + frame.bottom) / 2, margin + 10}, plot.y.label,
                   R"svg(text-anchor="middle" transform="rotate(-90)")svg");
}

std::string draw_shading(const Plot::Shading& shading, const Frame& frame) {
  std::string boxes;  // One path, so that overlaps are no darker.
  for (const Plot::Span& span : shading.spans) {
    const double from = std::clamp(frame.column(span.from), frame.left, frame.right);
    const double to = std::clamp(frame.column(span.to), frame.left, frame.right);
    if (std::isnan(from + to)) continue;
    boxes += fmt::format("M{:.1f} {}h{:.1f}V{}H{:.1f}z", from, frame.top, std::max(to - from, 4.0), frame.bottom, from);
  }
  return fmt::format(R"(<path d="{}" fill="#{:06x}" opacity="{}"/>)", boxes, shading.colour, shading_opacity);
}

std::string draw_guide(const Plot::Guide& guide, const Frame& frame) {
  const double row = frame.row(guide.y);
  return svg::path(std::array{Point{frame.left, row}, Point{frame.right, row}}, guide_pen);
}

}  // namespace

std::string Plot::svg() const {
  double baseline = margin + 12;
  std::string marks = svg::text({margin, baseline}, title,
                                fmt::format(R"(font-size="14" font-weight="600" fill="#{:06x}")", palette::ink));
  marks += draw_legend(*this, baseline);

  // Room for one line of legend is kept even without one, so that neighbouring plots line up.
  const Frame frame = frame_of(*this, std::max(baseline, margin + 12 + line_height) + 14);
  for (const Shading& shading : shadings) marks += draw_shading(shading, frame);
  marks += draw_axes(*this, frame);
  for (std::size_t i = 0; i < series.size(); ++i) marks += draw_band(*this, i, frame);
  for (std::size_t i = series.size(); i-- > 0;) marks += draw_series(*this, i, frame);  // The first lies on top.
  if (guide) marks += draw_guide(*guide, frame);

  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" role="img" )"
      R"(aria-label="{2}" font-family="system-ui, sans-serif" font-size="12.5" fill="#{3:06x}">)"
      R"(<rect width="{0}" height="{1}" fill="#fff"/>{4}</svg>)",
      width, frame.bottom + 2 * line_height + 12, escaped(title), palette::grey, marks);
}

}  // namespace myriad
