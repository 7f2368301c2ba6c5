#pragma once
#include <tuple>

#include "body/evidence.hpp"
#include "myriad/body_tracker.hpp"
#include "myriad/particle_filter.hpp"

namespace myriad::body {

/// One run of annealing.
struct Plan {
  Pose start;
  Fields sd;  ///< Of the first layer. A field for which it is zero stays as it is.
  Springs springs;
  int layers;
  Focus focus;               ///< For the first layer; later ones narrow it.
  float slack = infinity;    ///< About how much cost each direction of the first spread may add.
  bool keeps_cloud = false;  ///< Whether the last run's particles carry on.
};

/// Fits poses to a frame's observations, on the engine.
class Annealer {
 public:
  Annealer(const Anatomy& anatomy, const BodyTrackerSettings& settings);

  /// The observations must outlive the calls that follow.
  void look_at(const Observations& seen);

  Pose run(const Plan& plan);
  float cost(const Pose& pose) const { return cost_of(anatomy_, *seen_, cells_, pose); }

  const Anatomy& anatomy() const { return anatomy_; }
  const ParticleFilter<Body>& filter() const { return filter_; }
  BodyTracker::Work work() const { return work_; }

 private:
  Evidence upload(const Selection& selection);

  const Anatomy& anatomy_;
  ParticleFilter<Body> filter_;
  const Observations* seen_ = nullptr;
  std::vector<std::uint8_t> cells_;
  Buffer<std::uint8_t> cells_on_device_;
  std::tuple<Buffer<Sight>, Buffer<OutlinePoint>, Buffer<Probe>, Buffer<Mark>, Buffer<Contact>> buffers_;
  Buffer<Habit> habits_;
  Buffer<float> basis_;
  State<float> last_mean_{};
  BodyTracker::Work work_;
  std::uint16_t phase_ = 0;
};

}  // namespace myriad::body
