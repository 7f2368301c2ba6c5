#pragma once
#include <filesystem>
#include <optional>

#include "myriad/formats/calibration.hpp"
#include "myriad/formats/openpose.hpp"
#include "settings/settings.hpp"

namespace myriad {

/// Where the cameras' calibration and views come from.
struct CaptureSettings {
  enum class Unit { m, cm, mm };
  enum class Up { plus_x, plus_y, plus_z, minus_x, minus_y, minus_z };

  std::filesystem::path calibration{}, videos{}, backgrounds{}, masks{}, keypoints{};
  Addresses streams{}, mask_streams{};
  std::optional<KeypointLayout> keypoint_layout{};
  std::optional<double> fps{};
  std::optional<Unit> unit{};
  std::optional<Up> up{};

  bool is_live() const { return !streams.empty() || !mask_streams.empty(); }
  CalibrationHints hints() const;
};

void declare(Settings& settings, CaptureSettings& capture);

}  // namespace myriad
