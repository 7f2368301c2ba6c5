// The engine's resampling, for weights from elsewhere. Link `myriad_engine`.
#pragma once
#include <cstdint>
#include <optional>
#include <span>

#include "myriad/backend.hpp"
#include "myriad/engine/scheme.hpp"

namespace myriad {

struct ResampleSettings {
  Resampling scheme = Resampling::systematic;
  std::optional<std::uint64_t> seed{};  ///< Give each call its own. If empty, the system's entropy gives one.
  Backend backend = Backend::cpu;       ///< Where to search. A GPU is sent the sums, and sends back the indices.
  int threads = 0;                      ///< 0 is one for each core. Results do not depend on it.
};

/// Fills `ancestors` with indices into `weights`, each drawn with a chance in proportion to its weight. They rise,
/// unless the scheme is multinomial. The weights may have any scale, and each one's share of the total is kept to
/// within 2^-28. Throws an InputError if one is negative or not finite, if all are zero, or past 2^28 of either.
void resample(std::span<const double> weights, std::span<std::int64_t> ancestors,
              const ResampleSettings& settings = {});

}  // namespace myriad
