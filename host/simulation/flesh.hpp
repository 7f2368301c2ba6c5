#pragma once
#include "myriad/view.hpp"
#include "simulation/mesh.hpp"
#include "simulation/performer.hpp"

namespace myriad {

struct Outfit {
  Paint skin, hair, shirt, print, trousers, shoes;
};

inline constexpr Outfit subject_outfit{{{224, 172, 142}, 0.025F}, {{66, 46, 34}, 0.14F},  {{186, 68, 60}, 0.06F},
                                       {{226, 218, 200}, 0.05F},  {{62, 82, 122}, 0.10F}, {{52, 50, 54}, 0.08F}};
inline constexpr Outfit bystander_outfit{{{160, 112, 84}, 0.025F}, {{30, 28, 28}, 0.14F}, {{84, 140, 104}, 0.06F},
                                         {{60, 100, 76}, 0.05F},   {{70, 68, 72}, 0.10F}, {{220, 220, 214}, 0.05F}};

/// Adds a clothed body. It is lofted through cross-sections, and shares no shape with the tracker's capsules.
void add_body(Mesh& mesh, const Stance& stance, const Outfit& outfit);

/// In the order of `landmark_names`.
std::array<Eigen::Vector3d, landmark_names.size()> landmarks_of(const Stance& stance);

}  // namespace myriad
