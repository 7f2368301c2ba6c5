#pragma once
#include <array>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "body/annealer.hpp"
#include "myriad/body_motion.hpp"

namespace myriad::body {

/// Notices a camera that disagrees with the others, or that runs ahead of them or behind.
class CameraWatch {
 public:
  explicit CameraWatch(std::size_t cameras) : records_(cameras) {}

  /// Takes a frame in which the body was tracked, with what the cameras that are left out saw too.
  void add(Annealer& annealer, const Pose& pose, Observations seen, const Agreement& agreement);

  /// Breaks the run of frames.
  void interrupt() { recent_.clear(); }

  bool is_left_out(std::size_t camera) const { return records_[camera].is_left_out; }

  std::vector<std::string> warnings(std::span<const Camera> cameras) const;

 private:
  static constexpr int longest_lag = 10;

  struct Record {
    float standing = NAN;  ///< Its recent agreement, as a share of the others'.
    bool has_shown = false, is_left_out = false;
    std::size_t frames = 0, frames_left_out = 0, lag_trials = 0;
    std::array<double, 2 * longest_lag + 1> agreement_at_lag{};

    /// How much better it agrees at its best lag; 0 unless that is telling.
    float gain() const;
  };

  struct Frame {
    Pose pose;
    Observations seen;
    Agreement agreement;
  };

  void try_lags(Annealer& annealer);

  std::vector<Record> records_;
  std::deque<Frame> recent_;
  std::size_t trials_ = 0, since_trial_ = 0;
};

}  // namespace myriad::body
