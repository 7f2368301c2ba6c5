#pragma once
#include <array>

#include "myriad/animation.hpp"
#include "myriad/error.hpp"

namespace myriad {

/// A clip that cannot be simulated as asked. The simulator reads no files, so its caller adds the place.
class ClipError : public InputError {
 public:
  using InputError::InputError;
};

/// Which bones of a clip are a person's.
struct Limbs {
  /// Shoulder, elbow, wrist and the hand's tip; or hip, knee, ankle and the foot's tip. Where a clip ends at the wrist
  /// or the ankle, that is the tip too.
  using Chain = std::array<std::size_t, 4>;

  std::size_t pelvis, chest, head;
  std::array<Chain, 2> arms, legs;  ///< Left, then right.
};

/// Goes by the names that exporters commonly give. Throws ClipError about a joint that it cannot find.
Limbs find_limbs(const Animation& animation);

}  // namespace myriad
