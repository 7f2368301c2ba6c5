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
      cells_.back() += line[i];
    } else if (quoted && line.substr(i).starts_with("\"\"")) {
      cells_.back() += line[++i];
    } else {
      quoted = !quoted;
    }
  }
}

std::string_view Sheet::text(std::size_t column) const {
  if (column >= size()) return {};
  std::string_view cell = cells_[column];
  cell.remove_prefix(std::min(cell.find_first_not_of(" \t"), cell.size()));
  return cell.substr(0, cell.find_last_not_of(" \t") + 1);
}

std::optional<std::size_t> Sheet::find(std::string_view title) const {
  for (std::size_t column = 0; column < size(); ++column) {
    if (lower_case(text(column)) == title) return column;
  }
  return std::nullopt;
}

double Sheet::number(std::size_t column) const {
  std::string cell = lower_case(text(column));
  if (cell.empty() || cell == "na" || cell == "n/a" || cell == "#n/a" || cell == "null") return std::nan("");
  if (separator_ != ',') std::replace(cell.begin(), cell.end(), ',', '.');
  const auto number = to_number(cell);
  if (!number || std::abs(*number) > 1e12) {
    throw InputError(
        place_,
        fmt::format("column {} is {}; give a plain number, with no unit or thousands separator, or leave it empty",
                    column + 1, excerpt(text(column))));
  }
  return *number;
}

std::string csv_cell(const std::string& text) {
  // A spreadsheet would run a cell that starts like a formula.
  std::string cell = text.find_first_of("=+-@") == 0 && !to_number(text) ? "'" : "";
  for (const char c : text) cell += c == '"' ? "\"\"" : std::string(1, c);
  return text.find_first_of(",\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace myriad
