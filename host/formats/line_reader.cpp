#include "formats/line_reader.hpp"

#include <archive.h>
#include <fmt/core.h>

#include <algorithm>

#include "formats/files.hpp"

namespace myriad {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_separator(char c) { return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '"'; }

}  // namespace

LineReader::LineReader(const std::filesystem::path& file, std::string_view wanted)
    : archive_(archive_read_new(), archive_read_free), place_{file} {
  check_readable(file, wanted);
  if (is_regular_file(file)) file_bytes_ = file_size(file);

  // Named one by one, since "all" includes filters that run outside programs.
  for (const auto support :
       {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
        archive_read_support_filter_zstd, archive_read_support_filter_lz4, archive_read_support_format_raw,
        archive_read_support_format_empty}) {
    support(archive_.get());
  }
  archive_entry* entry = nullptr;
  int status = archive_read_open_filename(archive_.get(), file.c_str(), 1 << 16);
  if (status == ARCHIVE_OK) status = archive_read_next_header(archive_.get(), &entry);
  if (status < ARCHIVE_OK) note_damage();
  ended_ = status != ARCHIVE_OK;

  if (read_block() && (block_.starts_with("\xFF\xFE") || block_.starts_with("\xFE\xFF"))) {
    throw InputError(place_, "is UTF-16 text; save it as UTF-8");
  }
}

bool LineReader::next() {
  fields_.clear();
  while (fields_.empty() && read_line()) split_line();
  return !fields_.empty();
}

double LineReader::progress() const {
  if (ended_) return 1;
  if (file_bytes_ == 0 || unpacked_bytes_ == 0) return 0;
  const double fetched = static_cast<double>(archive_filter_bytes(archive_.get(), -1)) / file_bytes_;
  const bool plain = archive_filter_count(archive_.get()) == 1;
  return std::min(1.0, plain ? static_cast<double>(unpacked_bytes_ - block_.size()) / file_bytes_ : fetched);
}

bool LineReader::read_block() {
  if (ended_) return false;
  const void* bytes = nullptr;
  std::size_t size = 0;
  la_int64_t offset = 0;
  const int status = archive_read_data_block(archive_.get(), &bytes, &size, &offset);
  if (status < ARCHIVE_OK) note_damage();
  ended_ = status != ARCHIVE_OK;
  if (ended_) return false;
  block_ = {static_cast<const char*>(bytes), size};
  unpacked_bytes_ += size;
  return true;
}

bool LineReader::read_line() {
  if (ended_) return false;
  line_.clear();
  ++place_.line;
  while (!block_.empty() || read_block()) {
    const std::string_view piece = block_.substr(0, std::ranges::find_if(block_, is_line_end) - block_.begin());
    line_ += piece.substr(0, max_line_bytes - line_.size());
    block_.remove_prefix(piece.size());
    if (!block_.empty()) {
      const bool ends_crlf = after_cr_ && line_.empty() && block_.front() == '\n';
      after_cr_ = block_.front() == '\r';
      block_.remove_prefix(1);
      if (!ends_crlf) return true;
    }
  }
  return damage_.empty();  // A last line needs no line end, unless damage is what ended it.
}

void LineReader::split_line() {
  if (line_.size() == max_line_bytes) {
    fields_.emplace_back(line_);
    return;
  }
  std::string_view text = line_;
  if (text.starts_with(utf8_mark)) text.remove_prefix(utf8_mark.size());
  text = text.substr(0, text.find('#'));
  for (std::size_t start = 0, end = 0; start < text.size(); start = ++end) {
    while (end < text.size() && !is_separator(text[end])) ++end;
    if (end > start) fields_.push_back(text.substr(start, end - start));
  }
}

void LineReader::note_damage() {
  const char* cause = archive_error_string(archive_.get());
  damage_ = fmt::format("the file is cut off or damaged ({})", cause != nullptr ? cause : "it cannot be unpacked");
}

}  // namespace myriad
