#pragma once
#include <condition_variable>
#include <mutex>
#include <opencv2/videoio.hpp>
#include <span>
#include <thread>

#include "capture/feed.hpp"
#include "capture/inputs.hpp"

namespace myriad {

/// The newest frames of live cameras. Each has a thread that reads without pause and keeps only the last frame, so
/// nothing piles up while the caller is busy.
class LiveFeed : public Feed {
 public:
  /// Opens the streams, and settles the cameras' sizes by them. `fps` is asked of devices.
  LiveFeed(std::span<const Input> inputs, std::span<Camera> cameras, std::optional<double> fps);

  std::optional<Instant> next(const std::function<bool()>& stop) override;
  double fps() const override;
  double progress() const override { return NAN; }
  std::size_t dropped() const override { return dropped_; }
  std::vector<std::string> warnings() const override;

 private:
  struct Stream {
    Input input;
    cv::VideoCapture video{};
    cv::Size size{};

    // Under the mutex.
    cv::Mat newest{};  ///< Empty once taken.
    Stopwatch since_newest{};
    std::size_t untaken = 0;  ///< Frames since the last instant.
    bool has_ended = false;

    std::size_t arrived = 0, absences = 0;
    double last_seen = 0;
    std::jthread reader{};  ///< Last, since it must stop before the rest goes.
  };

  void read(Stream& stream, const std::stop_token& token);
  bool is_ready() const;
  void close();

  std::mutex mutex_;
  std::condition_variable arrival_;
  std::size_t cameras_, instants_ = 0, dropped_ = 0;
  std::optional<double> given_fps_;
  Stopwatch first_;
  double time_ = 0;
  std::vector<Stream> streams_;
};

}  // namespace myriad
