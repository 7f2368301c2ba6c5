#include "report/page.hpp"

#include <fmt/core.h>

#include <array>

#include "report/text.hpp"

namespace myriad {
namespace {

constexpr std::string_view style = R"(
* { box-sizing: border-box }
body { margin: 0; background: #f8fafc; color: #1e293b; font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
header { background: #0f172a; color: #f8fafc }
header > div, main { max-width: 70rem; margin: auto; padding: 1.75rem clamp(.75rem, 3vw, 2rem) }
h1 { margin: 0; font-size: 1.75rem; line-height: 1.25; letter-spacing: -.02em }
h2 { margin: 2.25rem 0 .25rem; font-size: 1.2rem; letter-spacing: -.01em }
main > :first-child { margin-top: 0 }
p { margin: .25rem 0; color: #64748b }
header p, dt { color: #94a3b8 }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: 1rem; margin: 1.5rem 0 0 }
dl:empty { display: none }
dl div { border-left: 2px solid #3b82f6; padding-left: .75rem }
dt { font-size: .8rem }
dd { margin: 0; font-size: 1.45rem; font-weight: 600; line-height: 1.25 }
.warning { margin: .5rem 0; padding: .6rem .9rem; border-left: 3px solid #f59e0b; background: #fef3c7; color: #78350f }
figure, .table, details { margin: 0; background: #fff; border: 1px solid #e2e8f0; border-radius: 10px; overflow: auto }
.figures, .table, details { margin-top: .75rem }
.figures { display: grid; gap: .75rem }
.figures > .table { margin-top: 0 }
.half { grid-template-columns: repeat(2, 1fr) }
.quarter { grid-template-columns: repeat(4, 1fr) }
@media (max-width: 46rem) { .half { grid-template-columns: 1fr } .quarter { grid-template-columns: repeat(2, 1fr) } }
figure > svg { display: block; width: 100%; height: auto }
figcaption { display: flex; flex-wrap: wrap; gap: .2rem 1.25rem; padding: .55rem .75rem; font-size: .85rem;
             white-space: pre-line }
figcaption svg { margin-right: .4rem; vertical-align: -1px }
table { width: 100%; border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { padding: .45rem .9rem; text-align: right; white-space: nowrap }
th:first-child, td:first-child { text-align: left }
th { color: #64748b; font-weight: 600 }
td { border-top: 1px solid #e2e8f0 }
summary { padding: .6rem .9rem; cursor: pointer; font-weight: 600 }
pre { margin: 0; padding: 0 .9rem .9rem; font-size: .8rem; white-space: pre-wrap }
)";

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", tag, escaped(text));
}

std::string table_row(std::string_view tag, const std::vector<std::string>& cells) {
  std::string row = "<tr>";
  for (const std::string& cell : cells) row += element(tag, cell);
  return row + "</tr>\n";
}

std::string caption_of(const Figure& figure) {
  std::string caption = figure.caption.empty() ? "" : element("span", figure.caption);
  for (const svg::Key& key : figure.legend) {
    caption += fmt::format(R"(<span><svg width="{}" height="12">{}</svg>{}</span>)", svg::swatch_width,
                           svg::swatch({0, 6}, key.pen), escaped(key.name));
  }
  return caption.empty() ? "" : "<figcaption>" + caption + "</figcaption>";
}

std::string markup_of(const Table& table) {
  std::string markup = "<div class=\"table\"><table>\n" + table_row("th", table.header);
  for (const auto& row : table.rows) markup += table_row("td", row);
  return markup + "</table></div>\n";
}

std::string grid_of(const std::vector<Figure>& figures, Width width, const std::string& last_cell) {
  constexpr std::array classes{"full", "half", "quarter"};
  std::string markup = fmt::format("<div class=\"figures {}\">\n", classes.at(static_cast<std::size_t>(width)));
  for (const Figure& figure : figures) markup += "<figure>" + figure.svg + caption_of(figure) + "</figure>\n";
  return markup + last_cell + "</div>\n";
}

}  // namespace

Page::Page(std::string_view title, std::string_view subtitle) : title_(escaped(title)), subtitle_(escaped(subtitle)) {}

void Page::add_headline(std::string_view label, std::string_view value) {
  headlines_ += "<div>" + element("dt", label) + element("dd", value) + "</div>";
}

void Page::add_warning(std::string_view text) { warnings_ += "<p class=\"warning\">" + escaped(text) + "</p>\n"; }

void Page::add_section(std::string_view heading, std::string_view introduction) {
  body_ += element("h2", heading) + (introduction.empty() ? "" : element("p", introduction)) + '\n';
}

void Page::add_table(const Table& table) { body_ += markup_of(table); }

void Page::add_figures(const std::vector<Figure>& figures, Width width) { body_ += grid_of(figures, width, ""); }

void Page::add_figures(const std::vector<Figure>& figures, const Table& table) {
  body_ += grid_of(figures, Width::half, markup_of(table));
}

void Page::add_details(std::string_view summary, std::string_view text) {
  body_ += "<details>" + element("summary", summary) + element("pre", text) + "</details>\n";
}

std::string Page::html() const {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<header><div><h1>{0}</h1><p>{2}</p><dl>{3}</dl></div></header>
<main>
{4}{5}</main>
</body>
</html>
)",
                     title_, style, subtitle_, headlines_, warnings_, body_);
}

}  // namespace myriad
