#include "report/localization_video.hpp"

#include <algorithm>
#include <utility>

#include "formats/stamps.hpp"
#include "report/localization_scene.hpp"

namespace myriad {
namespace {

// At full speed a search would be over in a blink, so each of its first updates is held for a few frames.
// Frames of tracking earn these back, one by one, for the next search.
constexpr int slow_updates = 25, slow_frames = 4;

// Stamps jitter backward by less than this many seconds. More means that the clock was set anew.
constexpr double jitter = 5;

}  // namespace

struct LocalizationVideo::Film {
  Film(const OccupancyGrid& map, double speed_up, std::function<void(const cv::Mat&)> play)
      : play(std::move(play)), scene(map), interval(speed_up / frames_per_second) {}

  void hold(const cv::Mat& picture, int frames) const {
    for (int frame = 0; frame < frames; ++frame) play(picture);
  }

  std::function<void(const cv::Mat&)> play;
  LocalizationScene scene;
  double interval;  // Seconds of log from one frame to the next.
  Stamps stamps;
  double seconds = 0, next_frame = 0;  // Since the start.
  int slow_updates_left = slow_updates;
  bool slow = false, is_tracking = false;
};

cv::Size LocalizationVideo::size() { return {LocalizationScene::width, LocalizationScene::height}; }

LocalizationVideo::LocalizationVideo(const OccupancyGrid& map, double speed_up,
                                     std::function<void(const cv::Mat&)> play)
    : film_(std::make_unique<Film>(map, speed_up, std::move(play))) {}

LocalizationVideo::~LocalizationVideo() = default;

void LocalizationVideo::add_prior(std::span<const Pose2> cloud, std::size_t particles) {
  film_->hold(film_->scene.draw_prior(cloud, particles), frames_per_second);
}

void LocalizationVideo::add(const ScanRecord& record) {
  Film& film = *film_;
  film.stamps.add(record.time);
  film.seconds = film.stamps.elapsed();
  film.is_tracking = record.estimate.status == Status::tracking;
  film.slow = record.estimate.updated && !film.is_tracking && film.slow_updates_left > 0;
  film.scene.add(record);
}

bool LocalizationVideo::frame_due() const {
  const Film& film = *film_;
  return film.slow || film.seconds >= film.next_frame || film.seconds < film.next_frame - film.interval - jitter;
}

void LocalizationVideo::add_frame(const Scan& scan, std::span<const Pose2> cloud) {
  Film& film = *film_;
  film.hold(film.scene.draw(film.seconds, scan, cloud), film.slow ? slow_frames : 1);
  film.next_frame = (std::floor(film.seconds / film.interval) + 1) * film.interval;
  if (std::exchange(film.slow, false)) --film.slow_updates_left;
  if (film.is_tracking) film.slow_updates_left = std::min(film.slow_updates_left + 1, slow_updates);
}

}  // namespace myriad
