#pragma once
#include <filesystem>
#include <optional>

#include "myriad/formats/log.hpp"
#include "myriad/localizer_settings.hpp"
#include "options/output.hpp"
#include "settings/settings.hpp"

namespace myriad {

struct LocalizeOutputOptions : OutputOptions {
  double video_speed = 20;
};

void declare(Settings& settings, LocalizeOutputOptions& output);

struct LocalizeOptions {
  std::filesystem::path map, log, reference;
  double start = 0;
  std::optional<double> duration{};
  BagSettings bag{};
  LocalizeOutputOptions output{{"out/localize"}};
  LocalizerSettings localizer;
};

void declare(Settings& settings, LocalizeOptions& options);

}  // namespace myriad
