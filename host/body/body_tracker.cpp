#include "myriad/body_tracker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "body/camera_watch.hpp"
#include "body/follower.hpp"
#include "body/search.hpp"
#include "body/settings.hpp"
#include "body/smoothing.hpp"
#include "body/studio_checks.hpp"
#include "myriad/engine/threads.hpp"

namespace myriad {

using namespace body;

namespace {

constexpr double shortest_person = 0.7, tallest_person = 2.5;

/// How long the first frames' observations are kept, to be fitted again with hindsight.
constexpr double opening_seconds = 1;
constexpr std::size_t most_opening_frames = 120;

Status status_for(const Agreement& agreement) {
  const auto seeing = std::ranges::count_if(agreement, [](float value) { return !std::isnan(value); });
  const auto agreeing = std::ranges::count_if(agreement, [](float value) { return value > 0.4F; });
  if (agreeing >= 2 && 2 * agreeing >= seeing) return Status::tracking;
  return agreeing == 1 && seeing == 1 ? Status::ambiguous : Status::lost;  // One camera cannot tell depth.
}

bool is_labelled(const Observations& seen) {
  return std::ranges::any_of(seen, [](const Observation& one) { return !one.marks.empty(); });
}

}  // namespace

class BodyTracker::Implementation {
 public:
  Implementation(Studio studio, const BodyTrackerSettings& settings, const Skeleton& skeleton)
      : studio_(std::move(studio)),
        settings_(checked(settings)),
        anatomy_(skeleton),
        annealer_(anatomy_, settings_),
        watch_(studio_.cameras.size()) {
    check(studio_);
    for (std::size_t c = 0; c < studio_.cameras.size(); ++c) {
      observers_.emplace_back(studio_.cameras[c],
                              studio_.backgrounds.empty() ? cv::Mat() : studio_.backgrounds[c].clone());
    }
    ever_saw_.resize(observers_.size());
  }

  BodyEstimate update(double time, std::span<const View> views) {
    check(studio_, views);
    if (!std::isfinite(time) || (!frames_.empty() && time <= frames_.back().time)) {
      throw InputError(fmt::format("a frame's time is {} s; give times that rise", time));
    }
    Attempt attempt{.agreement = Agreement(views.size(), NAN)};
    if (follower_) attempt = follow(time, views);
    if (attempt.status == Status::lost && time >= next_search_) {
      if (auto found = search(time, views)) attempt = std::move(*found);
    }
    const Status status = attempt.status;
    if (status != Status::lost) accept(time, attempt);
    if (status != Status::tracking) watch_.interrupt();

    frames_.push_back({time, status, pose(), attempt.agreement});
    BodyEstimate estimate{status, {}, std::move(attempt.agreement)};
    if (follower_) {
      estimate.joints = anatomy_.nodes(pose());
      estimate.joints.resize(anatomy_.rig.joint_count);
    }
    return estimate;
  }

  BodyMotion motion() {
    if (!follower_) throw InputError(why_nobody());
    const Pose build = mean_build(anatomy_, frames_);
    std::vector<Frame> frames = frames_;
    refit_opening(frames, build);
    BodyMotion motion = smoothed(anatomy_, std::move(frames), build);
    motion.warnings = watch_.warnings(studio_.cameras);
    return motion;
  }

  std::vector<Bone> bones() const { return anatomy_.bones(pose()); }
  const Annealer& annealer() const { return annealer_; }

 private:
  /// A try at explaining one frame.
  struct Attempt {
    std::optional<Follower> follower{};
    Observations seen{};
    Agreement agreement{};
    Status status = Status::lost;
  };

  Pose pose() const {
    return follower_ ? follower_->track().pose : Pose{anatomy_.rest, Eigen::Quaterniond::Identity()};
  }

  /// `landmarks` say whose keypoints to take; without any, none are.
  Observations observe(std::span<const View> views, const Region& region, const Nodes& landmarks, double tolerance) {
    Observations seen(views.size());
    engine::parallel_for(thread_count(settings_.threads), views.size(), [&](std::uint32_t c) {
      const auto person =
          landmarks.empty() ? std::nullopt : pick_person(studio_.cameras[c], views[c].people, landmarks, tolerance);
      seen[c] = observers_[c].observe(views[c], region, person ? &*person : nullptr, anatomy_);
    });
    return seen;
  }

  Observations trusted(Observations seen) const {
    for (std::size_t c = 0; c < seen.size(); ++c) {
      if (watch_.is_left_out(c)) seen[c] = {};
    }
    return seen;
  }

  Attempt judged(Follower follower, Observations seen, std::span<const View> views) const {
    const Figure<float> figure = anatomy_.figure(follower.track().pose);
    Agreement all;
    for (std::size_t c = 0; c < seen.size(); ++c) {
      const bool shows_only_others = seen[c].is_empty() && !views[c].people.empty();
      all.push_back(shows_only_others ? 0 : agreement(anatomy_.rig, figure, seen[c]));
    }
    Status status = status_for(all);
    if (status == Status::tracking && follower.has_close_rival()) status = Status::ambiguous;
    return {std::move(follower), std::move(seen), all, status};
  }

  Attempt follow(double time, std::span<const View> views) {
    const Pose expected = follower_->track().predicted(anatomy_, time);
    const double height = expected.size() * anatomy_.skeleton.height;
    const Region region{anatomy_.nodes(expected), 0.2F * height, height / 180.0F};
    Nodes landmarks;
    for (const int n : anatomy_.landmark_node)
      landmarks.push_back(n < 0 ? Eigen::Vector3d::Constant(NAN) : region.points[n]);
    Observations seen = observe(views, region, landmarks, 0.15 * height);

    Follower follower = *follower_;
    const Observations used = trusted(seen);
    if (!std::ranges::all_of(used, &Observation::is_empty)) {
      annealer_.look_at(used);
      follower.step(annealer_, time, settings_.layers, is_labelled(used));
    }
    return judged(std::move(follower), std::move(seen), views);
  }

  /// The likeliest to be our person first.
  std::vector<Sighting> sightings(double time, std::span<const View> views) {
    std::vector<cv::Mat> masks(views.size());
    std::vector<Sighting> all = sight_keypoints(studio_.cameras, views);
    for (std::size_t c = 0; c < views.size(); ++c) {
      if (all.empty() && observers_[c].can_segment(views[c])) masks[c] = observers_[c].overview(views[c]);
      const bool has_foreground = !masks[c].empty() && cv::countNonZero(masks[c]) > 0.003 * masks[c].total();
      ever_saw_[c] = ever_saw_[c] || has_foreground || !views[c].people.empty();
    }
    if (all.empty()) all = sight_silhouettes(studio_.cameras, masks);

    const auto& [x, y, z] = settings_.subject;
    const Eigen::Array3d chosen =
        follower_ ? pose().position() : Eigen::Vector3d(x.value_or(NAN), y.value_or(NAN), z.value_or(NAN));
    const auto distance = [&](const Sighting& one) {
      return chosen.isNaN().select(0, one.centre().array() - chosen).matrix().norm();
    };
    std::ranges::stable_sort(all, std::greater(), &Sighting::support);
    // Of those that stand about equally near, the best seen: the others are mostly its ghosts.
    if (const auto nearest = std::ranges::min_element(all, {}, distance); nearest != all.end()) {
      constexpr double running_speed = 3, stride = 1;
      const double limit = std::min(distance(*nearest) + 0.4,
                                    follower_ ? stride + running_speed * (time - follower_->track().time) : HUGE_VAL);
      std::erase_if(all, [&](const Sighting& one) { return distance(one) > limit; });
    }
    return all;
  }

  std::optional<Attempt> search(double time, std::span<const View> views) {
    constexpr std::size_t most_tries = 2;
    std::size_t tries = 0;
    for (const Sighting& sighting : sightings(time, views)) {
      const double length = sighting.span().norm();
      if (length < shortest_person / 2 || length > 1.3 * tallest_person) {
        odd_length_ = odd_length_.value_or(length);
        continue;
      }
      const double height =
          follower_ ? pose().size() * anatomy_.skeleton.height : std::min(length, anatomy_.skeleton.height);
      Observations seen =
          observe(views, {sighting.points, 0.25 * height, height / 180.0F}, sighting.landmarks, 0.15 * height);
      annealer_.look_at(seen);
      const Pose found = find_pose(annealer_, sighting, studio_, follower_ ? std::optional(pose()) : std::nullopt);
      const Follower follower({.pose = found, .time = time, .age = follower_ ? follower_->track().age : 0});
      if (Attempt attempt = judged(follower, std::move(seen), views); attempt.status == Status::tracking)
        return attempt;
      if (++tries == most_tries) break;
    }
    // Looking is cheap, but fitting what proves to be nobody is not.
    if (tries > 0) search_pause_ = std::min(2 * search_pause_, 2.0);
    const bool is_cheap = tries == 0 && std::ranges::none_of(views, [](const View& view) {
                            return !view.image.empty() || !view.mask.empty();
                          });
    next_search_ = time + (is_cheap ? 0 : search_pause_);
    return std::nullopt;
  }

  void accept(double time, const Attempt& attempt) {
    follower_ = attempt.follower;
    search_pause_ = first_pause;
    const Figure<float> figure = anatomy_.figure(pose());
    for (std::size_t c = 0; c < observers_.size(); ++c) {
      if (attempt.agreement[c] > 0.4F) observers_[c].learn(anatomy_.rig, figure, attempt.seen[c].camera);
    }
    watch_.add(anatomy_, pose(), attempt.seen, attempt.agreement);
    if (opening_.empty()) opening_start_ = frames_.size();
    const bool is_unbroken = opening_start_ + opening_.size() == frames_.size();
    if (opening_.empty() || (is_unbroken && opening_.size() < most_opening_frames &&
                             time < frames_[opening_start_].time + opening_seconds)) {
      opening_.push_back(trusted(attempt.seen));
    }
  }

  /// The first frames were fitted before the body's build and facing were known, so they are followed again, backward.
  void refit_opening(std::vector<Frame>& frames, const Pose& build) {
    const Frame& last = frames[opening_start_ + opening_.size() - 1];
    constexpr int settled = 1'000'000;
    Track track{{(anatomy_.is_proportion > 0).select(build.fields, last.pose.fields), last.pose.heading}, last.time};
    track.age = settled;
    if (opening_.size() > 1)
      track.velocity =
          (1 - anatomy_.is_proportion) * difference(last.pose, (&last - 1)->pose) / (last.time - (&last - 1)->time);
    for (std::size_t k = opening_.size() - 1; k-- > 0;) {
      Frame& frame = frames[opening_start_ + k];
      annealer_.look_at(opening_[k]);
      track.follow(annealer_, frame.time, settings_.layers);
      frame.pose = track.pose;
    }
  }

  std::string why_nobody() const {
    std::vector<std::string> blind, seeing;
    for (std::size_t c = 0; c < observers_.size(); ++c)
      (ever_saw_[c] ? seeing : blind).push_back(studio_.cameras[c].name);
    if (seeing.size() < 2)
      return fmt::format("nobody is in view of {}; at least two cameras must show the person", fmt::join(blind, ", "));
    if (odd_length_) {
      return fmt::format(
          "the cameras agree on a body {:.3g} m long, which is nobody's height; check the calibration's unit, and give "
          "it as the setting unit",
          *odd_length_);
    }
    return fmt::format(
        "the views of {} do not agree on a person; check that each is paired with its own calibration, is not turned, "
        "and shows the whole body",
        fmt::join(seeing, ", "));
  }

  static constexpr double first_pause = 0.1;

  Studio studio_;
  BodyTrackerSettings settings_;
  Anatomy anatomy_;
  Annealer annealer_;
  std::vector<Observer> observers_;
  CameraWatch watch_;
  std::optional<Follower> follower_;
  std::vector<Frame> frames_;
  std::vector<Observations> opening_;
  std::size_t opening_start_ = 0;
  double next_search_ = -HUGE_VAL, search_pause_ = first_pause;
  std::vector<bool> ever_saw_;
  std::optional<double> odd_length_;
};

BodyTracker::BodyTracker(Studio studio, const BodyTrackerSettings& settings, const Skeleton& skeleton)
    : self_(std::make_unique<Implementation>(std::move(studio), settings, skeleton)) {}
BodyTracker::BodyTracker(BodyTracker&&) noexcept = default;
BodyTracker& BodyTracker::operator=(BodyTracker&&) noexcept = default;
BodyTracker::~BodyTracker() = default;

BodyEstimate BodyTracker::update(double time, std::span<const View> views) { return self_->update(time, views); }
BodyMotion BodyTracker::motion() { return self_->motion(); }
std::vector<Bone> BodyTracker::bones() const { return self_->bones(); }
const Device& BodyTracker::device() const { return self_->annealer().filter().device(); }
std::size_t BodyTracker::particles() const { return self_->annealer().filter().size(); }
BodyTracker::Work BodyTracker::work() const { return self_->annealer().work(); }

}  // namespace myriad
