#pragma once
#include <filesystem>

#include "settings/settings.hpp"

namespace myriad {

/// What every job lets the user say about its results.
struct OutputOptions {
  std::filesystem::path out;
  bool video = false, show = false, quiet = false;
};

void declare(Settings& settings, OutputOptions& output);

}  // namespace myriad
