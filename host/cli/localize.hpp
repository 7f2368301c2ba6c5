#pragma once
#include <filesystem>
#include <optional>

#include "myriad/localizer_settings.hpp"
#include "settings/settings.hpp"

namespace myriad {

struct OutputOptions {
  std::filesystem::path out;
  double video_speed = 20;
  bool video = false, quiet = false;
};

void declare(Settings& settings, OutputOptions& output);

struct LocalizeOptions {
  std::filesystem::path map, log, reference;
  double start = 0;
  std::optional<double> duration{};
  OutputOptions output{"out/localize"};
  LocalizerSettings localizer;
};

void declare(Settings& settings, LocalizeOptions& options);

/// Runs a localizer through a log, writes the results, and prints a summary.
void localize(const LocalizeOptions& options, const Settings& settings);

}  // namespace myriad
