#pragma once
#include <future>
#include <span>

#include "capture/feed.hpp"
#include "capture/source.hpp"

namespace myriad {

/// Every frame of a recording. Each input is read on a thread of its own, one frame ahead.
class RecordedFeed : public Feed {
 public:
  /// The rate of keypoints that come alone, and with no `fps`.
  static constexpr double assumed_fps = 60;

  /// Opens the inputs, which hold no backgrounds, and settles the cameras' sizes by them.
  RecordedFeed(std::span<const Input> inputs, std::span<Camera> cameras, const CaptureSettings& settings);

  std::optional<Instant> next(const std::function<bool()>& stop) override;
  double fps() const override { return fps_; }
  bool is_rate_assumed() const override { return is_rate_assumed_; }
  double progress() const override;
  std::vector<std::string> warnings() const override;

 private:
  struct Reel {
    Input input;
    std::unique_ptr<Source> source;
    std::int64_t origin = 0;  ///< The number that it gives to frame 0.
    std::int64_t frames_read = 0, end = 0;
    std::optional<std::int64_t> first_missing{};
    std::string first_fault{};
    std::future<Source::Outcome> reading{};  ///< Last, since it must finish before the rest goes.
  };

  void align_numbers();
  void settle_rate(std::optional<double> given);
  void start_reading();
  Source::Outcome finish_reading(Reel& reel) const;

  std::vector<View> views_;  ///< Being read.
  std::vector<Reel> reels_;
  std::vector<std::string> warnings_;
  double fps_ = 0;
  std::int64_t frame_ = 0, stated_frames_ = 0;
  bool has_ended_ = false, is_rate_assumed_ = false;
};

}  // namespace myriad
