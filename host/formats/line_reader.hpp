#pragma once
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "myriad/error.hpp"

struct archive;

namespace myriad {

using Fields = std::span<const std::string_view>;

/// Streams a text file, plain or compressed, as lines of fields. Blanks, commas, semicolons and quotes part the
/// fields, and `#` starts a comment. A line ends with LF, CRLF or CR.
class LineReader {
 public:
  static constexpr std::size_t max_line_bytes = 1 << 20;

  /// `wanted` names the kind of file for messages, such as "a CARMEN log".
  LineReader(const std::filesystem::path& file, std::string_view wanted);

  /// Moves to the next line that has any fields. False at the end of the file, or where it is damaged.
  bool next();

  /// Valid until `next`. An overlong line is cut short and left as one field, which no format accepts.
  Fields fields() const { return fields_; }
  const Place& place() const { return place_; }

  /// The share of the file's bytes that the lines so far took.
  double progress() const;

  /// Why the file could not be read to its end. Empty if nothing went wrong.
  const std::string& damage() const { return damage_; }

 private:
  bool read_block();
  bool read_line();
  void split_line();
  void note_damage();

  std::unique_ptr<archive, int (*)(archive*)> archive_;
  Place place_;
  std::uintmax_t file_bytes_ = 0, unpacked_bytes_ = 0;
  std::string_view block_;  ///< What is left of the last block unpacked.
  std::string line_, damage_;
  std::vector<std::string_view> fields_;
  bool ended_ = false, after_cr_ = false;
};

}  // namespace myriad
