#pragma once
#include <optional>

#include "body/track.hpp"

namespace myriad::body {

/// Follows a body that has been found. Every other frame it also tries one way in which it might be wrong: a limb is
/// elsewhere, two are exchanged, or front is back. A whole pose that fits about as well is followed as a rival, until
/// one of the two has won.
class Follower {
 public:
  explicit Follower(Track track) : track_(std::move(track)) {}

  /// Keypoints name left and right, so `is_labelled` frames need no rival.
  void step(Annealer& annealer, double time, int layers, bool is_labelled);

  const Track& track() const { return track_; }
  bool has_close_rival() const { return rival_ && rival_->lead > 0; }

 private:
  struct Rival {
    Track track;
    float lead = 0;  ///< The sum over frames of how much less it cost, as a share.
    int frames = 0;
  };

  void doubt(Annealer& annealer, bool is_labelled);
  void consider(Annealer& annealer, Pose other);
  void weigh_rival(Annealer& annealer, int layers);

  Track track_;
  std::optional<Rival> rival_;
  std::size_t steps_ = 0;
};

}  // namespace myriad::body
