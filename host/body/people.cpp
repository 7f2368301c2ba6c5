// Tells whose keypoints are whose, across cameras and from frame to frame.
#include <algorithm>
#include <cmath>

#include "body/sighting.hpp"
#include "geometry/quantile.hpp"

namespace myriad::body {
namespace {

constexpr std::size_t landmarks = landmark_names.size(), fewest_points = 5;
constexpr float least_confidence = 0.2F;

/// One person in one camera.
struct Detection {
  std::size_t camera;
  std::array<std::optional<Ray>, landmarks> rays;
  double extent;  ///< The widest angle from its first point to another.
};

Detection detection_of(const Camera& camera, std::size_t index, const Keypoints& person) {
  Detection detection{index, {}, 0};
  std::optional<Eigen::Vector3d> first;
  for (std::size_t k = 0; k < landmarks; ++k) {
    if (person[k].confidence < least_confidence) continue;
    const Eigen::Vector3d direction = camera.ray({person[k].x, person[k].y});
    detection.rays[k] = {camera.centre(), direction};
    first = first.value_or(direction);
    detection.extent = std::max(detection.extent, (direction - *first).norm());
  }
  return detection;
}

/// The median distance of a detection's rays from some landmarks; infinite if they have too few in common.
double miss(const Detection& detection, const Nodes& points) {
  std::vector<double> misses;
  for (std::size_t k = 0; k < landmarks; ++k) {
    if (detection.rays[k] && points[k].allFinite()) misses.push_back(detection.rays[k]->distance_to(points[k]));
  }
  return misses.size() < fewest_points ? HUGE_VAL : quantile(misses, 0.5);
}

Sighting triangulate(std::span<const Detection* const> group) {
  Sighting sighting{{}, Nodes(landmarks, Eigen::Vector3d::Constant(NAN)), 0};
  for (std::size_t k = 0; k < landmarks; ++k) {
    std::vector<Ray> rays;
    for (const Detection* detection : group) {
      if (detection->rays[k]) rays.push_back(*detection->rays[k]);
    }
    if (const auto point = meeting_point(rays)) sighting.points.push_back(sighting.landmarks[k] = *point);
  }
  for (const Detection* detection : group) sighting.support += group.size() * detection->extent;
  return sighting;
}

/// Whether a detection fits a sighting, within a share of its own size.
bool fits(const Detection& detection, const Sighting& sighting, std::span<const Camera> cameras, double share) {
  const double size = detection.extent * (sighting.centre() - cameras[detection.camera].centre()).norm();
  return miss(detection, sighting.landmarks) < share * size;
}

}  // namespace

std::vector<Sighting> sight_keypoints(std::span<const Camera> cameras, std::span<const View> views) {
  constexpr std::size_t most_people = 12;
  std::vector<Detection> left;
  for (std::size_t c = 0; c < cameras.size(); ++c) {
    std::vector<Detection> own;
    for (const Keypoints& person : views[c].people) own.push_back(detection_of(cameras[c], c, person));
    std::ranges::sort(own, std::greater(), &Detection::extent);
    left.insert(left.end(), own.begin(), own.begin() + std::min<int>(own.size(), most_people));
  }

  // Each pair that agrees gathers what fits it in the other cameras.
  std::vector<Sighting> sightings;
  std::vector<bool> taken(left.size());
  for (std::size_t a = 0; a < left.size(); ++a) {
    for (std::size_t b = a + 1; b < left.size(); ++b) {
      if (left[a].camera == left[b].camera || (taken[a] && taken[b])) continue;
      std::vector<const Detection*> group{&left[a], &left[b]};
      const Sighting pair = triangulate(group);
      if (pair.points.size() < fewest_points || !fits(left[a], pair, cameras, 0.04) ||
          !fits(left[b], pair, cameras, 0.04))
        continue;
      for (const Detection& other : left) {
        const bool is_new = std::ranges::find(group, other.camera, &Detection::camera) == group.end();
        if (is_new && fits(other, pair, cameras, 0.1)) group.push_back(&other);
      }
      for (const Detection* member : group) taken[member - left.data()] = group.size() > 2;
      sightings.push_back(triangulate(group));
    }
  }
  return sightings;
}

std::optional<Keypoints> pick_person(const Camera& camera, std::span<const Keypoints> people, const Nodes& expected,
                                     double tolerance) {
  std::optional<Keypoints> nearest;
  for (const Keypoints& person : people) {
    const double distance = miss(detection_of(camera, 0, person), expected);
    if (distance < tolerance) std::tie(tolerance, nearest) = std::pair(distance, person);
  }
  return nearest;
}

}  // namespace myriad::body
