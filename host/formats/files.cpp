#include "formats/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <sstream>

#include "myriad/error.hpp"

namespace myriad {

void check_readable(const std::filesystem::path& file, std::string_view wanted) {
  const auto refuse = [&](std::string_view cause) {
    throw InputError({file}, fmt::format("{}; give the path of {}", cause, wanted));
  };
  if (access(file.c_str(), R_OK) != 0) refuse("cannot be read (" + std::generic_category().message(errno) + ")");
  if (is_directory(file)) refuse("is a folder");
  if (is_regular_file(file) && is_empty(file)) refuse("is empty");
}

std::string read_bytes(const std::filesystem::path& file, std::string_view wanted) {
  check_readable(file, wanted);
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

std::string read_text_file(const std::filesystem::path& file, std::string_view wanted, std::size_t max_mebibytes) {
  std::error_code no_size;
  if (const auto size = file_size(file, no_size); !no_size && size > max_mebibytes << 20) {
    throw InputError({file}, fmt::format("is over the limit of {} MiB; give {}", max_mebibytes, wanted));
  }
  std::string text = read_bytes(file, wanted);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError({file}, "is UTF-16 text; save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

void finish_writing(std::ofstream& out, const std::filesystem::path& file) {
  out.close();
  if (!out) throw InputError({file}, "could not be written; check that its folder is writable and the disk has room");
}

}  // namespace myriad
