#pragma once
#include <filesystem>

namespace myriad::test {

/// What write_fixtures.py wrote.
inline const std::filesystem::path bags = MYRIAD_TEST_BAGS;

/// Copies a fixture, be it a file or a folder, into a folder.
inline std::filesystem::path copy_bag(const std::filesystem::path& name, const std::filesystem::path& folder) {
  copy(bags / name, folder / name, std::filesystem::copy_options::recursive);
  return folder / name;
}

}  // namespace myriad::test
