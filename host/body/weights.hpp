// What each kind of evidence costs. Costs are square pixels of a crop, in which a person stands 180 pixels tall.
#pragma once
#include "myriad/models/body/scoring.hpp"

namespace myriad::body::weights {

/// Foreground may be a chair or a shadow, so leaving it uncovered soon costs no more. Lying on background goes on
/// costing, and counts twice, as a disc has two sides.
inline constexpr Loss of_outline{2, 15}, of_discs{2, 30}, of_marks{4, 40};
inline constexpr float disc = 2, rim = 0.7F;

/// A sure keypoint counts as so many pixels of outline.
inline constexpr float mark = 100;

/// A hidden rim counts as this far from an edge, so that hiding a limb neither pays nor costs.
inline constexpr float hidden_rim = 1.2F;

/// The most that one view can cost.
inline constexpr float silhouette_cap = 6'000, keypoint_cap = 20'000;

/// For a square metre of overlap's depth.
inline constexpr float overlap = 1e5F;

/// For a square radian near rest, at a stiffness of 1. Beyond `give` radians the cost grows only as the angle does.
inline constexpr float angle = 200, give = 0.25F;

/// For the square of a factor's distance from 1. Gaps in a silhouette would starve girths that were held less.
inline constexpr float size = 1000, length = 500, girth = 2000;

}  // namespace myriad::body::weights
