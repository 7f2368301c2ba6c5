#include "capture/recorded_feed.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "capture/pairing.hpp"
#include "myriad/error.hpp"

namespace myriad {
namespace {

using Role = Input::Role;
using Outcome = Source::Outcome;

KeypointLayout layout_of(std::span<const Input> inputs) {
  std::vector<std::filesystem::path> files;
  for (const Input& input : inputs) {
    if (input.role != Role::keypoints) continue;
    for (const auto& entry : numbered_files(input))
      files.push_back(std::filesystem::path(input.address) / entry.second);
  }
  return files.empty() ? KeypointLayout{} : detect_layout(files);
}

}  // namespace

RecordedFeed::RecordedFeed(std::span<const Input> inputs, std::span<Camera> cameras, const CaptureSettings& settings)
    : views_(cameras.size()) {
  const KeypointLayout layout = settings.keypoint_layout ? *settings.keypoint_layout : layout_of(inputs);
  for (const Input& input : inputs) {
    reels_.push_back({input, open_source(input, layout)});
    if (input.role != Role::keypoints) settle_size(cameras[input.camera], input, reels_.back().source->facts().size);
  }
  align_numbers();
  settle_rate(settings.fps);
}

/// The lowest number is frame 0. But ffmpeg numbers its images from 1, so beside inputs that start at 0, a kind whose
/// folders all start at 1 is taken to do the same.
void RecordedFeed::align_numbers() {
  std::map<Role, std::int64_t> firsts;
  std::int64_t lowest = std::numeric_limits<std::int64_t>::max(), most_frames = 0;
  for (const Reel& reel : reels_) {
    const Source::Facts& facts = reel.source->facts();
    std::int64_t& first = firsts.try_emplace(reel.input.role, facts.first).first->second;
    first = std::min(first, facts.first);
    lowest = std::min(lowest, facts.first);
    most_frames = std::max(most_frames, facts.files > 0 ? facts.files : facts.last + 1);
  }
  for (const auto& [role, first] : firsts) {
    if (lowest != 0 || first != 1) continue;
    warnings_.push_back(
        fmt::format("the {} files are numbered from 1 and other inputs from 0, so file 1 is taken for "
                    "frame 0",
                    to_string(role)));
  }
  for (Reel& reel : reels_) {
    reel.origin = firsts[reel.input.role] == 1 ? 1 : lowest;
    const std::int64_t last = reel.source->facts().last;
    stated_frames_ = std::max(stated_frames_, last - reel.origin + 1);
    if (stated_frames_ <= 1000 + 10 * most_frames) continue;
    throw InputError(
        fmt::format("{} has a file numbered {}, but no input has over {} frames from {} on; number the "
                    "files by their frames",
                    reel.input.place(), last, most_frames, lowest));
  }
}

void RecordedFeed::settle_rate(std::optional<double> given) {
  // Tools write masks at whatever rate they like, so theirs counts only where no video states one.
  std::map<double, std::vector<std::string>> cameras_at;
  for (const Role role : {Role::video, Role::mask}) {
    for (const Reel& reel : reels_) {
      const double rate = reel.source->facts().fps;
      if (reel.input.role == role && rate > 0) cameras_at[rate].push_back(reel.input.camera_name);
    }
    if (!cameras_at.empty()) break;
  }

  if (cameras_at.empty()) {
    fps_ = given.value_or(assumed_fps);
    if (given) return;
    for (const Reel& reel : reels_)
      if (reel.input.role != Role::keypoints)
        throw InputError(reel.input.place() + " states no frame rate; give --fps");
    is_rate_assumed_ = true;
    warnings_.push_back(
        fmt::format("keypoints state no frame rate, so {} frames a second are assumed; give --fps, or "
                    "the times in the results may be wrong",
                    assumed_fps));
    return;
  }

  const auto commonest =
      std::ranges::max_element(cameras_at, {}, [](const auto& entry) { return entry.second.size(); });
  fps_ = given.value_or(commonest->first);
  const double spread = cameras_at.rbegin()->first / cameras_at.begin()->first - 1;
  const bool is_far_off = spread > 0.01;
  if (!is_far_off && spread * stated_frames_ < 0.5) return;
  std::vector<std::string> rates;
  rates.reserve(cameras_at.size());
  for (const auto& [rate, names] : cameras_at) rates.push_back(fmt::format("{:.5g} in {}", rate, listed(names)));
  const std::string found = fmt::format("the videos' frame rates differ ({})", fmt::join(rates, "; "));
  if (is_far_off && !given)
    throw InputError(found + "; convert them to one rate, or give --fps if they are mislabelled");
  warnings_.push_back(fmt::format("{}, and they are taken frame by frame at {:.5g}", found, fps_));
}

void RecordedFeed::start_reading() {
  for (Reel& reel : reels_) {
    reel.reading = std::async(std::launch::async, &Source::read, reel.source.get(), reel.origin + frame_,
                              std::ref(views_[reel.input.camera]));
  }
}

Outcome RecordedFeed::finish_reading(Reel& reel) const {
  Outcome outcome = Outcome::missing;
  try {
    outcome = reel.reading.get();
  } catch (const InputError& error) {
    if (reel.first_fault.empty()) reel.first_fault = error.what();
  }
  if (outcome == Outcome::read) ++reel.frames_read;
  if (outcome == Outcome::missing && !reel.first_missing) reel.first_missing = frame_;
  if (outcome != Outcome::ended) reel.end = frame_ + 1;
  return outcome;
}

std::optional<Instant> RecordedFeed::next(const std::function<bool()>& stop) {
  if (has_ended_) return std::nullopt;
  if (!reels_[0].reading.valid()) start_reading();
  if (stop()) {
    for (const Reel& reel : reels_) reel.reading.wait();
    return std::nullopt;
  }
  has_ended_ = true;
  for (Reel& reel : reels_) has_ended_ &= finish_reading(reel) == Outcome::ended;
  if (has_ended_) return std::nullopt;

  Instant instant{frame_++ / fps_, std::exchange(views_, std::vector<View>(views_.size()))};
  start_reading();
  return instant;
}

double RecordedFeed::progress() const { return stated_frames_ > 1 ? 1.0 * frame_ / stated_frames_ : NAN; }

std::vector<std::string> RecordedFeed::warnings() const {
  std::vector<std::string> warnings = warnings_;
  for (const Reel& reel : reels_) {
    if (reel.first_missing) {
      warnings.push_back(fmt::format("{} lacks {} of its frames, starting with frame {}{}", reel.input.place(),
                                     reel.end - reel.frames_read, *reel.first_missing,
                                     reel.first_fault.empty() ? "" : " (" + reel.first_fault + ")"));
    }
    // A header's count may be a guess from the duration, and a little off.
    const std::int64_t stated = reel.source->facts().last - reel.origin + 1;
    const std::int64_t expected = has_ended_ && stated > frame_ + 2 ? stated : frame_;
    if (reel.end < expected)
      warnings.push_back(fmt::format("{} ends after {} of {} frames", reel.input.place(), reel.end, expected));
  }
  return warnings;
}

}  // namespace myriad
