#include "formats/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "formats/files.hpp"
#include "formats/text.hpp"

namespace myriad {
namespace {

constexpr std::size_t max_mebibytes = 1024, max_columns = 16384;

char commonest_separator(std::string_view line) {
  return std::max({'\t', ';', ','}, [&](char a, char b) {
    return std::count(line.begin(), line.end(), a) < std::count(line.begin(), line.end(), b);
  });
}

/// A spreadsheet's errors start with # too, and their rows must not vanish.
bool is_comment(std::string_view line) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return line.starts_with('#') && std::ranges::none_of(errors, [&](auto error) { return line.starts_with(error); });
}

}  // namespace

Sheet::Sheet(const std::filesystem::path& file, std::string_view wanted)
    : text_(read_text_file(file, wanted, max_mebibytes)), place_{file} {}

bool Sheet::next() {
  while (position_ < text_.size()) {
    const std::string_view rest = std::string_view(text_).substr(position_);
    const std::string_view line(rest.begin(),
                                std::find_if(rest.begin(), rest.end(), [](char c) { return c == '\n' || c == '\r'; }));
    position_ += line.size() + (rest.substr(line.size()).starts_with("\r\n") ? 2 : 1);
    ++place_.line;
    if (is_comment(line)) continue;
    if (!separator_kept_) separator_ = commonest_separator(line);
    split(line);
    for (std::size_t column = 0; column < size(); ++column) {
      if (!text(column).empty()) return true;
    }
  }
  return false;
}

void Sheet::split(std::string_view line) {
  cells_.assign(1, {});
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == separator_ && !quoted) {
      if (size() == max_columns)
        throw InputError(place_, fmt::format("has over {} columns; remove those that are not needed", max_columns));
      cells_.emplace_back();
    } else if (line[i] != '"') {
      const std::size_t first = i;
      while (i + 1 < line.size() && line[i + 1] != separator_ && line[i + 1] != '"') ++i;
      cells_.back() += line.substr(first, i + 1 - first);
    } else if (quoted && line.substr(i).starts_with("\"\"")) {
      cells_.back() += line[++i];
    } else {
      quoted = !quoted;
    }
  }
}

std::string_view Sheet::text(std::size_t column) const { return column < size() ? trimmed(cells_[column]) : ""; }

std::optional<std::size_t> Sheet::find(std::string_view title) const {
  for (std::size_t column = 0; column < size(); ++column) {
    if (lower_case(text(column)) == title) return column;
  }
  return std::nullopt;
}

double Sheet::number(std::size_t column) const {
  constexpr double largest = 1e12;
  if (const auto plain = to_number(text(column)); plain && std::abs(*plain) <= largest) return *plain;
  std::string cell = lower_case(text(column));
  if (cell.empty() || cell == "na" || cell == "n/a" || cell == "#n/a" || cell == "null") return std::nan("");
  if (separator_ != ',') std::replace(cell.begin(), cell.end(), ',', '.');
  const auto number = to_number(cell);
  if (!number || std::abs(*number) > largest) {
    throw InputError(
        place_,
        fmt::format("column {} is {}; give a plain number, with no unit or thousands separator, or leave it empty",
                    column + 1, excerpt(text(column))));
  }
  return *number;
}

std::string csv_cell(const std::string& text) {
  // A spreadsheet would run a cell that starts like a formula.
  std::string cell = text.substr(0, 1).find_first_of("=+-@") == 0 && !to_number(text) ? "'" : "";
  if (std::ranges::none_of(text, [](char c) { return c == ',' || c == '"' || c == '\r' || c == '\n'; }))
    return cell + text;
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return '"' + cell + '"';
}

}  // namespace myriad
