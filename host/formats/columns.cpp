#include "formats/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "formats/sheet.hpp"
#include "formats/text.hpp"

namespace myriad {
namespace {

using Titles = std::vector<std::string>;
constexpr std::string_view digits = "0123456789";

std::string folded(std::string_view title) {
  std::string text = lower_case(title);
  std::ranges::replace(text, ' ', '_');
  std::ranges::replace(text, '-', '_');
  return text;
}

std::vector<std::size_t> columns_titled(const Titles& titles, const std::string& title) {
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < titles.size(); ++column)
    if (folded(titles[column]) == folded(title)) found.push_back(column);
  return found;
}

std::string listed(const Titles& titles) {
  constexpr std::size_t most = 30;
  std::string list;
  for (std::size_t column = 0; column < std::min(titles.size(), most); ++column)
    list += (column == 0 ? "" : ", ") + excerpt(titles[column]);
  return titles.size() > most ? list + ", ..." : list;
}

/// Moves to the first row that has all the titles, past any lines above it.
Titles read_header(Sheet& sheet, const std::vector<Columns::Wanted>& wanted) {
  Titles nearest;
  Place nearest_place{sheet.place().file};
  std::size_t most_found = 0;
  for (int row = 0; row < 100 && sheet.next(); ++row) {
    Titles titles;
    for (std::size_t column = 0; column < sheet.size(); ++column) titles.emplace_back(sheet.text(column));
    while (titles.back().empty()) titles.pop_back();
    const std::size_t found =
        std::ranges::count_if(wanted, [&](const auto& one) { return !columns_titled(titles, one.title).empty(); });
    if (found == wanted.size()) return titles;
    if (std::pair(found, titles.size()) > std::pair(most_found, nearest.size()))
      most_found = found, nearest = titles, nearest_place = sheet.place();
  }
  const auto& missing =
      *std::ranges::find_if(wanted, [&](const auto& one) { return columns_titled(nearest, one.title).empty(); });
  throw InputError(nearest_place,
                   fmt::format("has no column {}, only {}; put that title above its column, or name another in {}",
                               excerpt(missing.title), nearest.empty() ? "blank rows" : listed(nearest), missing.key));
}

std::size_t only_column(const Sheet& header, const Titles& titles, const std::string& title) {
  const auto found = columns_titled(titles, title);
  if (found.size() > 1)
    throw InputError(header.place(), fmt::format("two columns are titled {}; remove one", excerpt(title)));
  return found.front();
}

/// Finds a file whose 1,120 or 1.120 may mean 1120, because no other cell shows that mark to be the decimal one.
class GroupingWatch {
 public:
  explicit GroupingWatch(char mark) : mark_(mark) {}

  void see(std::string_view cell, const Place& place) {
    if (is_decimal_) return;
    const std::string_view number = trimmed(cell, "+-");
    const std::size_t at = number.find(mark_);
    if (at == std::string_view::npos) {
      const bool is_hundreds = number.size() == 3 && number.find_first_not_of(digits) == number.npos;
      is_suspect_ = is_suspect_ || is_hundreds || number.find(',') != number.npos;
    } else if (at == 0 || at > 3 || number[0] == '0' || number.size() != at + 4) {
      is_decimal_ = true;
    } else if (!doubt_) {
      doubt_.emplace(place, cell);
    }
  }

  /// Three decimals after a point are common, so those are doubted only beside 963, 9,5 or semicolons.
  void check(char separator) const {
    if (!doubt_ || is_decimal_ || separator == ',') return;
    if (mark_ == '.' && !is_suspect_ && separator != ';') return;
    throw InputError(doubt_->first, fmt::format("{} may have a thousands separator or decimals; save the numbers "
                                                "without thousands separators, or with four decimals",
                                                excerpt(doubt_->second)));
  }

 private:
  char mark_;
  bool is_decimal_ = false, is_suspect_ = false;
  std::optional<std::pair<Place, std::string>> doubt_;
};

/// A last row that is labelled "Total" below years or dates would pass for one more step.
void refuse_footer(const Columns& columns, const std::vector<std::string>& labels) {
  for (const std::size_t letters : {std::size_t{1}, std::string::npos}) {  // "1970" and "Mean 1871-1970"; "May 1970".
    const auto is_time = [&](const std::string& label) { return label.find_first_of(digits) < letters; };
    const auto footer = std::ranges::find_if_not(labels, is_time);
    const std::size_t steps = footer - labels.begin();
    if (steps == labels.size() || 2 * steps <= labels.size() || std::any_of(footer, labels.end(), is_time)) continue;
    throw InputError(
        columns.place(steps),
        fmt::format("the label is {}, so the row looks like a total or a note; remove it, or label it like the others",
                    excerpt(*footer)));
  }
}

}  // namespace

Columns read_columns(const std::filesystem::path& file, const std::vector<Columns::Wanted>& wanted,
                     const Columns::Wanted& label) {
  Sheet sheet(file, "a CSV with a row of titles, and then a row for each step");
  std::vector<Columns::Wanted> all = wanted;
  if (!label.title.empty()) all.push_back(label);
  const Titles titles = read_header(sheet, all);
  sheet.keep_separator();

  std::vector<std::size_t> taken(wanted.size());
  for (std::size_t k = 0; k < wanted.size(); ++k) taken[k] = only_column(sheet, titles, wanted[k].title);
  std::size_t labelled = label.title.empty() ? 0 : only_column(sheet, titles, label.title);
  if (label.title.empty())
    while (labelled < titles.size() && (titles[labelled].empty() || std::ranges::count(taken, labelled) > 0))
      ++labelled;
  const bool has_labels = labelled < titles.size();

  Columns columns{file, has_labels ? titles[labelled] : "row", {}, {}, {}};
  std::vector<double> values;
  std::vector<std::string> untitled;  // As pandas saves its index.
  GroupingWatch commas(','), points('.');
  for (std::size_t line = sheet.place().line + 1; sheet.next(); line = sheet.place().line + 1) {
    if (!has_labels && sheet.place().line != line)
      throw InputError({file, line},
                       "is blank, and no column of times tells whether it is a step; write NA for a "
                       "missing reading, or remove the row");
    if (columns.lines.size() == Columns::max_rows)
      throw InputError(sheet.place(), fmt::format("is past the limit of {} rows; split the file", Columns::max_rows));
    if (!sheet.text(titles.size()).empty())
      throw InputError(sheet.place(),
                       "has more cells than the header; give each column a title, and write numbers "
                       "with a decimal point and no thousands separator");
    if (sheet.size() <= std::ranges::max(taken))
      throw InputError(sheet.place(),
                       "has fewer cells than the header; complete the row, or take the line breaks out of its cells");
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      const std::string_view cell = sheet.text(taken[k]);
      const auto& words = wanted[k].words;
      const auto word = words.empty() ? words.end() : words.find(lower_case(cell));
      values.push_back(word == words.end() ? sheet.number(taken[k]) : word->second);
      commas.see(cell, sheet.place());
      points.see(cell, sheet.place());
    }
    if (titles.front().empty()) untitled.emplace_back(sheet.text(0));
    columns.lines.push_back(sheet.place().line);
    columns.labels.push_back(has_labels ? std::string(sheet.text(labelled)) : std::to_string(columns.lines.size()));
  }
  if (columns.lines.empty()) throw InputError({file}, "has no rows below its header; give a row for each step");
  commas.check(sheet.separator());
  points.check(sheet.separator());
  refuse_footer(columns, columns.labels);
  refuse_footer(columns, untitled);
  columns.values = Eigen::Map<Eigen::MatrixXd>(values.data(), wanted.size(), columns.lines.size()).transpose();
  return columns;
}

}  // namespace myriad
