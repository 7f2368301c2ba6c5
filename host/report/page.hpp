#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "report/svg.hpp"

namespace myriad {

struct Figure {
  std::string svg;  ///< Markup, taken as it is: `Plot::svg()`, for one.
  std::string caption{};
  std::vector<svg::Key> legend{};
};

/// A figure's share of a desktop's width. On a phone, halves and quarters are twice as wide.
enum class Width { full, half, quarter };

/// Columns after the first are set flush right, for numbers.
struct Table {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows{};
};

/// One HTML file with no script, which needs no other file. Every string but a figure's SVG is shown as plain text.
/// Headlines and warnings stand at the top whenever they are added; the rest follows in the order of the calls.
class Page {
 public:
  Page(std::string_view title, std::string_view subtitle);

  /// A figure to see first, such as ("median error", "2.1 cm").
  void add_headline(std::string_view label, std::string_view value);
  void add_warning(std::string_view text);

  void add_section(std::string_view heading, std::string_view introduction = {});
  void add_table(const Table& table);
  void add_figures(const std::vector<Figure>& figures, Width width = Width::half);
  /// Figures of half width, and a narrow table in the place of one more.
  void add_figures(const std::vector<Figure>& figures, const Table& table);
  /// Preformatted text, such as the settings, folded away under its summary.
  void add_details(std::string_view summary, std::string_view text);

  std::string html() const;

 private:
  std::string title_, subtitle_, headlines_, warnings_, body_;  // All of them markup.
};

}  // namespace myriad
