#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>

#include "myriad/backend.hpp"
#include "myriad/engine/scheme.hpp"
#include "myriad/pose.hpp"

namespace myriad {

enum class Wheels : std::uint8_t { differential, omnidirectional };
enum class SensorModel : std::uint8_t { field, beam };

/// The names are the JSON keys. `myriad config localize --markdown` gives each one's unit, range and meaning.
struct LocalizerSettings {
  std::optional<Pose2> initial_pose{};
  std::optional<std::size_t> particles{};
  std::uint64_t seed = 1;
  Backend backend = Backend::automatic;
  int threads = 0;
  bool smooth = false;
  std::size_t smooth_lag = 3;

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
    double reverse_share = 0.05;
    Wheels wheels = Wheels::differential;
    double sideways_slip = 2;
  } motion{};

  struct Sensor {
    double sigma = 0.06, floor = 0.1;
    double independent_beams = 30;
    SensorModel model = SensorModel::field;
    std::optional<std::size_t> max_beams{};
    double min_range = 0;
    std::optional<double> max_range{};
  } sensor{};

  struct Beam {
    double hit_share = 0.7, short_share = 0.15, max_share = 0.05, random_share = 0.1;
    double short_rate = 0.1;
    std::size_t table_megabytes = 256;
  } beam{};

  struct Search {
    std::optional<std::size_t> particles_per_update{};
  } search{};
};

}  // namespace myriad
