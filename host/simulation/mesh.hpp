#pragma once
#include <Eigen/Core>
#include <array>
#include <functional>
#include <vector>

namespace myriad {

struct Paint {
  std::array<float, 3> rgb;  ///< In full light, from 0 to 255.
  float grain = 0;           ///< By what share the weave, the folds or the dirt vary that.
};

/// Toward the studio's two lamps.
inline const std::array<Eigen::Vector3d, 2> lamp_directions{Eigen::Vector3d(0.45, 0.25, 0.857),
                                                            Eigen::Vector3d(-0.3, -0.45, 0.841)};

/// Lit triangles in the world. Surfaces are matt, so one mesh serves all cameras.
struct Mesh {
  struct Vertex {
    Eigen::Vector3d position;
    std::array<float, 2> surface;  ///< Where it lies in the grain, in metres.
    float light = 0;
  };

  struct Face {
    std::array<int, 3> corners;  ///< Anticlockwise, seen from outside.
    Paint paint;
  };

  /// Lights and adds a grid of vertices. Seen from outside, a row runs to the right and the next lies above it.
  void add_sheet(const std::vector<Vertex>& grid, int columns, const std::function<Paint(int row, int column)>& paint);

  std::vector<Vertex> vertices;
  std::vector<Face> faces;
  std::vector<std::size_t> sheet_ends;  ///< In `vertices`.
};

}  // namespace myriad
