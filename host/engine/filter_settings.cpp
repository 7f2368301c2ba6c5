#include "myriad/filter_settings.hpp"

#include <fmt/core.h>

#include "myriad/error.hpp"

namespace myriad {
namespace {

void check_range(const char* key, double value, double low, double high) {
  if (value >= low && value <= high) return;
  throw InputError(fmt::format("{} is {}; give a value from {} to {}", key, value, low, high));
}

}  // namespace

void check(const FilterSettings& settings) {
  check_range("particles", settings.particles, 1, max_particles);
  check_range("threads", settings.threads, 0, max_threads);
  check_range("resample_below", settings.resample_below, 0, 1);
}

}  // namespace myriad
