#pragma once
#include <span>
#include <string>
#include <string_view>

#include "report/colour.hpp"
#include "report/point.hpp"

/// The marks that plots and maps are made of. Coordinates are pixels, with y down.
namespace myriad::svg {

enum class Stroke { line, dashes, dots };

/// Widths are in the screen's pixels, so marks stay legible however a figure is scaled.
struct Pen {
  Colour colour = palette::ink;
  double width = 1;
  Stroke stroke = Stroke::line;
  double opacity = 1;
};

/// An entry of a legend.
struct Key {
  std::string name;
  Pen pen;
};

/// A line through the points, or a dot on each. A point that is not finite leaves a gap.
std::string path(std::span<const Point> points, const Pen& pen);

/// A sample of a pen's mark for a legend, `swatch_width` long, starting at `left`.
std::string swatch(Point left, const Pen& pen);
inline constexpr double swatch_width = 20;

/// Plain text, with its baseline at `at`.
std::string text(Point at, std::string_view words, std::string_view attributes = {});

}  // namespace myriad::svg
