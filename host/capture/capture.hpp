#pragma once
#include <memory>

#include "capture/feed.hpp"
#include "capture/inputs.hpp"
#include "capture/settings.hpp"
#include "myriad/body_tracker.hpp"

namespace myriad {

/// A user's files or streams, as a tracker takes them.
class Capture {
 public:
  /// Pairs, opens and checks the inputs, and finds the backgrounds. A fault is an InputError that names the camera.
  /// `on_sample` is called for each frame that goes into a background, and may throw to give up.
  explicit Capture(
      CaptureSettings settings, const std::function<void()>& on_sample = [] {});

  const Studio& studio() const { return studio_; }
  /// Camera by camera.
  const std::vector<Input>& inputs() const { return inputs_; }
  const Feed& feed() const { return *feed_; }
  std::vector<std::string> warnings() const;

  /// The feed's next instant, without any image that has neither a background nor a mask.
  std::optional<Instant> next(const std::function<bool()>& stop = [] { return false; });

  /// Starts a recording again.
  void rewind();

 private:
  const Input* find(std::size_t camera, Input::Role role) const;
  void find_backgrounds(const std::function<void()>& on_sample);

  CaptureSettings settings_;
  Studio studio_;
  std::vector<Input> inputs_;
  std::vector<std::string> warnings_;
  std::unique_ptr<Feed> feed_;
};

}  // namespace myriad
