#pragma once
#include <filesystem>

#include "series/settings.hpp"

namespace myriad {

struct FilterOptions {
  series::Options series;
  std::filesystem::path out = "out/filter";
  bool quiet = false;
};

inline void declare(Settings& settings, FilterOptions& options) {
  settings.add("out", options.out, "The folder for the results.");
  settings.add("quiet", options.quiet, "Print nothing but warnings and errors.");
  declare(settings, options.series);
}

}  // namespace myriad
