#pragma once
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "myriad/error.hpp"

namespace myriad::test {

/// The folder of real recordings, from the CMake option MYRIAD_DATA.
inline const std::filesystem::path data = MYRIAD_DATA;

#define SKIP_WITHOUT_DATA()                                                \
  if (!std::filesystem::exists(myriad::test::data / "localization/intel")) \
  GTEST_SKIP() << "needs the real recordings: set the CMake option MYRIAD_DATA"

inline std::string read_file(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

/// A fresh folder that goes away with the test.
class Scratch {
 public:
  Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "myriad-XXXXXX";
    path_ = mkdtemp(name.data());
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(path_); }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  std::filesystem::path write(const std::filesystem::path& name, const std::string& bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

/// Matches a callable that throws an InputError whose message holds all these parts.
auto is_refused_with(const auto&... parts) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(parts)...));
}

}  // namespace myriad::test
