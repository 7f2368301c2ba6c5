#pragma once
#include <Eigen/Core>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "myriad/body_motion.hpp"
#include "myriad/body_tracker_settings.hpp"
#include "myriad/camera.hpp"
#include "myriad/skeleton.hpp"
#include "myriad/view.hpp"

namespace myriad {

inline constexpr std::size_t max_cameras = 16;

/// What stays the same throughout a recording.
struct Studio {
  std::vector<Camera> cameras;         ///< 2 to 16, with their sizes.
  std::vector<cv::Mat> backgrounds{};  ///< None, or each camera's view of the empty scene, in 8-bit BGR.
  Eigen::Vector3d up = Eigen::Vector3d::UnitZ();
};

/// Follows one person through calibrated cameras. It finds them, and their size, by itself.
class BodyTracker {
 public:
  explicit BodyTracker(Studio studio, const BodyTrackerSettings& settings = {},
                       const Skeleton& skeleton = default_skeleton());
  BodyTracker(BodyTracker&&) noexcept;
  BodyTracker& operator=(BodyTracker&&) noexcept;
  ~BodyTracker();

  /// Takes a view for each camera. Times are in seconds, and must rise; frames may be left out.
  BodyEstimate update(double time, std::span<const View> views);

  /// All frames so far, with hindsight. Throws an InputError that says why if nobody was ever found.
  BodyMotion motion();

  /// The skeleton's joints, at the size fitted so far.
  std::vector<Bone> bones() const;

  const Device& device() const;
  std::size_t particles() const;

  /// How many poses have been scored so far, and the seconds that annealing them took.
  struct Work {
    std::uint64_t poses = 0;
    double seconds = 0;
  };
  Work work() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> self_;
};

}  // namespace myriad
