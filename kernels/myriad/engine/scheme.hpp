#pragma once

namespace myriad {

/// How resampling draws its ancestors.
enum class Resampling {
  systematic,   ///< Evenly spaced, from one random offset: the fastest, and as a rule the least noisy.
  stratified,   ///< One random draw in each even interval.
  multinomial,  ///< Independent draws.
};

}  // namespace myriad
