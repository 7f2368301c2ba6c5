#include "capture/live_feed.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "capture/source.hpp"
#include "formats/quiet_video.hpp"
#include "myriad/error.hpp"
#include "settings/credentials.hpp"

namespace myriad {
namespace {

constexpr double stall_seconds = 0.3;  ///< After so long a silence, the others go on without a stream.
constexpr int open_timeout_ms = 10'000, read_timeout_ms = 5'000;

void open_stream(cv::VideoCapture& video, const Input& input, const Camera& camera, std::optional<double> fps) {
  const std::string& address = input.address;
  if (address.find(hidden_mark) != std::string::npos)
    throw InputError(input.place() + " is from a summary, which hides credentials; give the whole address again");
  if (address.find("://") != std::string::npos) {
    video.open(address, cv::CAP_FFMPEG,
               {cv::CAP_PROP_OPEN_TIMEOUT_MSEC, open_timeout_ms, cv::CAP_PROP_READ_TIMEOUT_MSEC, read_timeout_ms});
    return;
  }
  const bool is_number = address.find_first_not_of("0123456789") == std::string::npos;
  const std::string device = is_number ? "/dev/video" + address : address;
  if (std::error_code ignored; !std::filesystem::is_character_file(device, ignored)) {
    throw InputError(
        fmt::format("camera {}: {} is not a device; give a camera's number or path, or a stream's URL "
                    "(recordings go in --videos)",
                    input.camera_name, device));
  }
  if (!video.open(device, cv::CAP_V4L2)) return;
  // Uncompressed, two cameras would fill a USB 2 bus.
  video.set(cv::CAP_PROP_FOURCC, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'));
  if (camera.width > 0) video.set(cv::CAP_PROP_FRAME_WIDTH, camera.width);
  if (camera.height > 0) video.set(cv::CAP_PROP_FRAME_HEIGHT, camera.height);
  if (fps) video.set(cv::CAP_PROP_FPS, *fps);
}

}  // namespace

LiveFeed::LiveFeed(std::span<const Input> inputs, std::span<Camera> cameras, std::optional<double> fps)
    : cameras_(cameras.size()), given_fps_(fps), streams_(inputs.size()) {
  quieten_video_libraries();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Stream& stream = streams_[i];
    const Input& input = stream.input = inputs[i];
    open_stream(stream.video, input, cameras[input.camera], fps);
    if (!stream.video.read(stream.newest))
      throw InputError(input.place() + " gives no picture; check the address, and that the camera is on and free");
    settle_size(cameras[input.camera], input, stream.size = stream.newest.size());
    stream.since_newest = {};
    stream.reader = std::jthread([this, &stream](const std::stop_token& token) { read(stream, token); });
  }
}

void LiveFeed::read(Stream& stream, const std::stop_token& token) {
  for (bool goes_on = true; goes_on && !token.stop_requested(); arrival_.notify_one()) {
    cv::Mat picture;
    try {
      goes_on = stream.video.read(picture) && picture.size() == stream.size;
    } catch (const cv::Exception&) {
      goes_on = false;
    }
    const std::lock_guard lock(mutex_);
    stream.has_ended = !goes_on;
    if (!goes_on) continue;
    stream.newest = picture;
    stream.since_newest = {};
    ++stream.untaken;
  }
}

bool LiveFeed::is_ready() const {
  const auto has_frame = [](const Stream& stream) { return !stream.newest.empty(); };
  const auto is_awaited = [&](const Stream& stream) {
    return !has_frame(stream) && !stream.has_ended && stream.since_newest.seconds() < stall_seconds;
  };
  return std::ranges::any_of(streams_, has_frame) && std::ranges::none_of(streams_, is_awaited);
}

/// What has arrived since the last instant will never be taken.
void LiveFeed::close() {
  std::size_t most_untaken = 0;
  for (Stream& stream : streams_) {
    stream.reader.request_stop();
    most_untaken = std::max(most_untaken, std::exchange(stream.untaken, 0));
    stream.newest.release();
  }
  dropped_ += most_untaken;
}

std::optional<Instant> LiveFeed::next(const std::function<bool()>& stop) {
  using namespace std::chrono_literals;
  std::unique_lock lock(mutex_);
  while (!stop() && !is_ready() && !std::ranges::all_of(streams_, &Stream::has_ended)) arrival_.wait_for(lock, 20ms);
  if (stop() || !is_ready()) {
    close();
    return std::nullopt;
  }

  const auto age_of = [](const Stream& stream) { return stream.since_newest.seconds(); };
  Instant instant{0, std::vector<View>(cameras_), std::ranges::min_element(streams_, {}, age_of)->since_newest};
  if (instants_ == 0) first_ = instant.age;
  const double youngest = instant.age.seconds();
  if (instants_ > 0) time_ = std::max(time_ + 1e-3, first_.seconds() - youngest);
  instant.time = time_;

  std::size_t fewest_new = std::numeric_limits<std::size_t>::max();
  for (Stream& stream : streams_) {
    const cv::Mat picture = std::exchange(stream.newest, {});
    const std::size_t untaken = std::exchange(stream.untaken, 0);
    if (instants_ > 0) stream.arrived += untaken;
    if (!picture.empty()) stream.last_seen = time_ + youngest - age_of(stream);
    if (picture.empty() || age_of(stream) > youngest + stall_seconds) {
      ++stream.absences;
      continue;
    }
    set_picture(instant.views[stream.input.camera], stream.input.role, picture);
    if (age_of(stream) > instant.age.seconds()) instant.age = stream.since_newest;
    fewest_new = std::min(fewest_new, untaken);
  }
  if (instants_++ > 0) dropped_ += fewest_new - 1;
  return instant;
}

double LiveFeed::fps() const {
  if (given_fps_) return *given_fps_;
  const std::size_t most = std::ranges::max_element(streams_, {}, &Stream::arrived)->arrived;
  return std::max(1.0, time_ > 0 ? std::round(most / time_) : 0);
}

std::vector<std::string> LiveFeed::warnings() const {
  std::vector<std::string> warnings;
  for (const Stream& stream : streams_) {
    if (stream.absences == 0) continue;
    warnings.push_back(
        stream.last_seen < time_ - stall_seconds
            ? fmt::format("{} gave no picture after {:.1f} s", stream.input.place(), stream.last_seen)
            : fmt::format("{} stalled, and missed {} of {} frames", stream.input.place(), stream.absences, instants_));
  }
  return warnings;
}

}  // namespace myriad
