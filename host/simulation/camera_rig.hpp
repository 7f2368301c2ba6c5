#pragma once
#include <span>
#include <vector>

#include "myriad/camera.hpp"
#include "simulation/dice.hpp"

namespace myriad {

/// Cameras cam01, cam02 and so on, at most `radius` from the Z axis. Each is aimed and zoomed so that the points of
/// `action` just fit its image.
std::vector<Camera> place_cameras(int count, int width, int height, double radius,
                                  std::span<const Eigen::Vector3d> action, Dice& dice);

}  // namespace myriad
