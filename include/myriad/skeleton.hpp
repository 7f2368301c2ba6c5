#pragma once
#include <Eigen/Core>
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace myriad {

/// A body for the tracker to fit. With no rotations it stands along +y, facing +z, with its left toward +x.
/// docs/skeleton.md gives the JSON form.
struct Skeleton {
  /// A joint, or a point that is fixed to one.
  struct Node {
    std::string name;
    int parent = -1;                                   ///< An earlier joint, or -1 for the first.
    Eigen::Vector3d offset = Eigen::Vector3d::Zero();  ///< From the parent, in metres.
    std::array<int, 3> factors{};  ///< Which of the skeleton's stretches the offset along each axis.
  };

  struct Limits {
    double low = 0, high = 0;  ///< In radians.
    double stiffness = 1;      ///< How strongly the angle is held near zero, and how little it moves.
  };

  /// It turns by `centre`, swings about x and z, and then twists about y. An axis without limits is fixed.
  struct Joint : Node {
    Eigen::Vector3d centre = Eigen::Vector3d::Zero();  ///< A rotation vector, in radians.
    std::array<std::optional<Limits>, 3> axes{};
  };

  /// A tapered capsule between two nodes, which count the joints and then the points.
  struct Capsule {
    std::array<int, 2> ends{};
    std::array<double, 2> radii{};
    std::array<int, 2> factors{};  ///< Which of the skeleton's widens each end.
  };

  double height = 0;
  std::vector<std::string> factors;  ///< Proportions that are fitted to the person. The first scales everything.
  std::vector<Joint> joints;
  std::vector<Node> points;
  std::vector<Capsule> capsules;
};

Skeleton default_skeleton();

/// Throws an InputError that names the entry at fault.
Skeleton read_skeleton(const std::filesystem::path& file);

}  // namespace myriad
