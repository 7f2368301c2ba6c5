#pragma once
#include <cstdint>

namespace myriad {

enum class Status : std::uint8_t {
  tracking,   ///< The estimate fits the measurements, and has no rival.
  ambiguous,  ///< Rival places or poses fit them too; the estimate is the likeliest.
  lost,       ///< Nothing supports the estimate, which is only carried on from others.
};

inline const char* to_string(Status status) {
  if (status == Status::lost) return "lost";
  return status == Status::tracking ? "tracking" : "ambiguous";
}

}  // namespace myriad
