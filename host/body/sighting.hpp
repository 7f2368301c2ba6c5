#pragma once
#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <vector>

#include "body/anatomy.hpp"
#include "myriad/camera.hpp"

namespace myriad::body {

/// Something that several cameras agree on, and that may be a person.
struct Sighting {
  Nodes points;     ///< Spread over it.
  Nodes landmarks;  ///< From keypoints: in the order of `landmark_names`, NaN where unseen. Else empty.
  double support;   ///< More for what more cameras see, and see larger.

  Eigen::Vector3d centre() const;
  /// From one end to the other, along its length.
  Eigen::Vector3d span() const;
};

struct Ray {
  Eigen::Vector3d origin, direction;

  /// Infinite behind the origin.
  double distance_to(const Eigen::Vector3d& point) const;
};

/// The point nearest to some rays; none where they are all but parallel.
std::optional<Eigen::Vector3d> meeting_point(std::span<const Ray> rays);

/// What the cameras' foregrounds carve out of space. A mask may be scaled down, or empty.
std::vector<Sighting> sight_silhouettes(std::span<const Camera> cameras, std::span<const cv::Mat> masks);

/// The people whose keypoints match across cameras.
std::vector<Sighting> sight_keypoints(std::span<const Camera> cameras, std::span<const View> views);

/// The one among a camera's people who stands within `tolerance` metres of the landmarks expected.
std::optional<Keypoints> pick_person(const Camera& camera, std::span<const Keypoints> people, const Nodes& expected,
                                     double tolerance);

}  // namespace myriad::body
