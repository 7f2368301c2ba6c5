#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "myriad/error.hpp"

namespace myriad {

/// A table as a spreadsheet saves it. Unlike LineReader, it keeps empty cells, so that columns stay in place.
class Sheet {
 public:
  Sheet(const std::filesystem::path& file, std::string_view wanted);

  /// Moves to the next row that has any text. Until `keep_separator`, each row picks among tab, semicolon and comma.
  bool next();
  void keep_separator() { separator_kept_ = true; }

  char separator() const { return separator_; }
  std::size_t size() const { return cells_.size(); }
  const Place& place() const { return place_; }

  /// Without its quotes and outer blanks. Empty past the row's end.
  std::string_view text(std::size_t column) const;

  /// The first column whose text, in lower case, is `title`.
  std::optional<std::size_t> find(std::string_view title) const;

  /// NaN for a cell that is empty or marks a gap. Other text is refused.
  double number(std::size_t column) const;

 private:
  void split(std::string_view line);

  std::string text_;
  std::size_t position_ = 0;
  Place place_;
  char separator_ = ',';
  bool separator_kept_ = false;
  std::vector<std::string> cells_;
};

/// A user's text as a cell of a CSV that we write.
std::string csv_cell(const std::string& text);

}  // namespace myriad
