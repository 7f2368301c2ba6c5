#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>

#include "myriad/backend.hpp"
#include "myriad/engine/scheme.hpp"
#include "myriad/pose.hpp"

namespace myriad {

/// The names are the JSON keys. `myriad config localize --markdown` gives each one's unit, range and meaning.
struct LocalizerSettings {
  std::optional<Pose2> initial_pose{};
  std::optional<std::size_t> particles{};
  std::uint64_t seed = 1;
  Backend backend = Backend::automatic;
  int threads = 0;

  struct Prior {
    double position_sd = 0.25, yaw_sd = 0.2;
  } prior{};

  struct Count {
    std::size_t min = 4096, max = 8'000'000;
    double per_square_metre = 1'200;
    double kld_error = 0.005;
  } count{};

  struct Resample {
    Resampling scheme = Resampling::systematic;
    double below = 0.5;
  } resampling{};

  struct Motion {
    double min_distance = 0.02, min_turn = 0.01;
    double position_per_metre = 0.1, position_per_radian = 0.05;
    double yaw_per_metre = 0.07, yaw_per_radian = 0.1;
    double wild_share = 0.125, wild_scale = 4;
    double reverse_share = 0.02;
  } motion{};

  struct Sensor {
    double sigma = 0.06, floor = 0.1;
    double independent_beams = 30;
  } sensor{};
};

}  // namespace myriad
