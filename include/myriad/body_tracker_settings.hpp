#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>

#include "myriad/backend.hpp"

namespace myriad {

/// The names are the JSON keys. `myriad config track --markdown` gives each one's unit, range and meaning.
struct BodyTrackerSettings {
  std::optional<std::size_t> particles{};
  std::size_t layers = 8;
  std::uint64_t seed = 1;
  Backend backend = Backend::automatic;
  int threads = 0;

  /// A point of the calibration's frame; the person nearest to it is followed.
  struct Subject {
    std::optional<double> x{}, y{}, z{};
  } subject{};
};

}  // namespace myriad
