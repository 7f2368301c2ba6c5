#pragma once
#include <optional>
#include <string>
#include <vector>

#include "report/colour.hpp"
#include "report/point.hpp"

namespace myriad {

/// A chart of series against one pair of axes. What an axis cannot show (NaN, or zero on a log axis) leaves a gap.
struct Plot {
  enum class Marks { line, line_and_dots, dots };

  struct Axis {
    std::string label{};  ///< With its unit: "time (s)".
    bool log = false;
    bool in_full = false;  ///< Ticks read 1900, not 1.9k.
  };
  struct Series {
    std::string name{};  ///< For the legend, which leaves out a series without one.
    std::vector<Point> points{};
    Marks marks = Marks::line;
    std::vector<double> margins{};  ///< If any, one for each point: a band reaches so far above and below it.
  };
  /// A level to compare with, drawn across the plot and named in the legend.
  struct Guide {
    double y = 0;
    std::string label{};
  };
  struct Span {
    double from = 0, to = 0;
  };
  /// Stretches of the x axis to shade, and what the legend calls them.
  struct Shading {
    std::string name{};
    Colour colour = palette::amber;
    std::vector<Span> spans{};
  };

  std::string title{};
  Axis x{}, y{};
  std::vector<Series> series{};
  std::optional<Guide> guide{};
  std::vector<Shading> shadings{};

  /// A whole SVG document, fit for a file or a `Figure`. Long series are thinned, keeping their extremes.
  std::string svg() const;
};

}  // namespace myriad
