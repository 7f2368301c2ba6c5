#include "formats/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>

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

std::string read_bytes(const std::filesystem::path& file, std::string_view wanted, std::size_t max_mebibytes) {
  check_readable(file, wanted);
  const auto check_size = [&](std::size_t size) {
    if (size > max_mebibytes << 20)
      throw InputError({file}, fmt::format("is over the limit of {} MiB; give {}", max_mebibytes, wanted));
  };
  // A pipe's size shows only as it is read.
  const std::size_t known_size = is_regular_file(file) ? file_size(file) : 0;
  check_size(known_size);
  std::string bytes;
  bytes.reserve(known_size);
  std::ifstream in(file, std::ios::binary);
  for (std::array<char, 1 << 16> block; in.read(block.data(), block.size()).gcount() > 0; check_size(bytes.size()))
    bytes.append(block.data(), in.gcount());
  return bytes;
}

std::string read_text_file(const std::filesystem::path& file, std::string_view wanted, std::size_t max_mebibytes) {
  std::string text = read_bytes(file, wanted, max_mebibytes);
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
