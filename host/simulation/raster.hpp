#pragma once
#include <opencv2/core/mat.hpp>

#include "myriad/camera.hpp"
#include "simulation/mesh.hpp"

namespace myriad {

/// Draws a mesh over a camera's BGR image, with soft edges. Only the mesh's own box is worked on. If `mask` is not
/// empty, the pixels that are mostly covered are set in it.
void draw_mesh(const Mesh& mesh, const Camera& camera, cv::Mat& image, cv::Mat& mask);

/// Darkens the floor, z = 0, where the mesh hides a lamp from it.
void draw_shadows(const Mesh& mesh, const Camera& camera, cv::Mat& image);

}  // namespace myriad
