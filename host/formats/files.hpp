#pragma once
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace myriad {

/// Throws InputError if `file` is missing, unreadable, a folder or empty. `wanted` is, say, "a CARMEN log".
void check_readable(const std::filesystem::path& file, std::string_view wanted);

/// The bytes of a file that passes `check_readable`, and holds at most `max_mebibytes`.
std::string read_bytes(const std::filesystem::path& file, std::string_view wanted, std::size_t max_mebibytes = 4096);

/// The same for text, without its byte-order mark. UTF-16 is refused.
std::string read_text_file(const std::filesystem::path& file, std::string_view wanted, std::size_t max_mebibytes);

/// Closes `out`. Throws InputError about `file` if any of its writes failed.
void finish_writing(std::ofstream& out, const std::filesystem::path& file);

}  // namespace myriad
