#pragma once
#include <cstddef>
#include <memory>
#include <vector>

#include "myriad/backend.hpp"

namespace myriad {

/// A filter's particles at one moment, in its device's memory. Later steps leave them as they are, and they may
/// outlive the filter.
struct SharedCloud {
  const Device* device;
  std::size_t count;
  std::vector<std::shared_ptr<const float>> fields;  ///< An array for each field of the state: the filter's own.
  std::shared_ptr<const float> log2_weights;         ///< A copy. They are not normalised.
};

}  // namespace myriad
