#include "myriad/body_tracker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "body/camera_watch.hpp"
#include "body/follower.hpp"
#include "body/judge.hpp"
#include "body/lookout.hpp"
#include "body/opening.hpp"
#include "body/search.hpp"
#include "body/settings.hpp"
#include "body/studio_checks.hpp"
#include "formats/mask_levels.hpp"
#include "myriad/engine/threads.hpp"

namespace myriad {

using namespace body;

class BodyTracker::Implementation {
 public:
  Implementation(Studio studio, const BodyTrackerSettings& settings, const Skeleton& skeleton)
      : studio_(std::move(studio)),
        settings_(checked(settings)),
        anatomy_(skeleton),
        annealer_(anatomy_, settings_),
        lookout_(studio_.cameras),
        watch_(studio_.cameras.size()) {
    check(studio_);
    studio_.backgrounds.resize(studio_.cameras.size());
    for (std::size_t c = 0; c < studio_.cameras.size(); ++c) {
      observers_.emplace_back(studio_.cameras[c], std::exchange(studio_.backgrounds[c], {}).clone());
    }
  }

  BodyEstimate update(double time, std::span<const View> given) {
    check(studio_, given);
    constexpr double shortest_step = 1e-6;  // Speeds are divided by it.
    if (!std::isfinite(time) || (!frames_.empty() && time - frames_.back().time < shortest_step)) {
      throw InputError(fmt::format("a frame's time is {} s; give times that rise, by a microsecond or more", time));
    }
    std::vector<View> views(given.begin(), given.end());
    for (View& view : views) view.mask = whitened(view.mask);

    // After a longer loss, the old pose would settle on the person any way round.
    constexpr double short_loss = 0.12;
    const bool is_near =
        follower_ && (frames_.back().status != Status::lost || time < follower_->track().time + short_loss);
    Attempt attempt = is_near ? follow(time, views) : Attempt{.agreement = Agreement(views.size(), NAN)};
    if (attempt.status == Status::lost && time >= next_search_) {
      attempt = search(time, views).value_or(attempt);
    } else if (attempt.status != Status::lost && judge_.wants_second_opinion(time, attempt.seen)) {
      reconsider(attempt, time, views);
    }
    if (attempt.status == Status::lost) {
      watch_.interrupt();
    } else {
      accept(time, attempt);
    }

    frames_.push_back({time, attempt.status, pose(), attempt.agreement});
    Nodes joints = anatomy_.nodes(pose());
    joints.resize(follower_ ? anatomy_.rig.joint_count : 0);
    return {attempt.status, joints, attempt.agreement};
  }

  BodyMotion motion() {
    if (std::ranges::count(frames_, Status::lost, &Frame::status) == std::ssize(frames_))
      throw InputError(lookout_.why_nobody());
    const Pose build = mean_build(anatomy_, frames_);
    std::vector<Frame> frames = frames_;
    opening_.refit(annealer_, settings_.layers, build, frames);
    BodyMotion motion = smoothed(anatomy_, std::move(frames), build);
    motion.warnings = watch_.warnings(studio_.cameras);
    std::ranges::copy(remarks_, back_inserter(motion.warnings));
    constexpr double toddler = 0.85;
    if (motion.height < toddler) {
      motion.warnings.push_back(fmt::format(
          "the person comes out {:.2f} m tall; if they are not, the calibration's unit is wrong", motion.height));
    }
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

  Pose pose() const { return follower_ ? follower_->track().pose : anatomy_.at_rest(); }
  double height() const { return pose().size() * anatomy_.skeleton.height; }

  Observations observe(std::span<const View> views, const Region& region, const Nodes& landmarks) {
    Observations seen(views.size());
    engine::parallel_for(thread_count(settings_.threads), views.size(), [&](std::uint32_t c) {
      seen[c] = observers_[c].observe(views[c], region, landmarks, anatomy_);
    });
    return seen;
  }

  Observations trusted(Observations seen) const {
    for (std::size_t c = 0; c < seen.size(); ++c) {
      if (watch_.is_left_out(c)) seen[c] = {};
    }
    return seen;
  }

  Agreement agreement_of(const Pose& pose, const Observations& seen, std::span<const View> views) const {
    const Figure<float> figure = anatomy_.figure(pose);
    Agreement all;
    for (std::size_t c = 0; c < seen.size(); ++c) {
      const bool shows_only_others = seen[c].is_empty() && !views[c].people.empty();
      all.push_back(shows_only_others ? 0 : agreement(anatomy_.rig, figure, seen[c]));
    }
    return all;
  }

  Attempt follow(double time, std::span<const View> views) {
    const Pose expected = follower_->track().predicted(anatomy_, time);
    const Region region{anatomy_.nodes(expected), height()};
    Nodes landmarks;
    for (const int n : anatomy_.landmark_node)
      landmarks.push_back(n < 0 ? Eigen::Vector3d::Constant(NAN) : region.points[n]);
    Observations seen = observe(views, region, landmarks);
    for (Observation& one : seen) one.relabel(anatomy_, expected);

    Follower follower = *follower_;
    const Observations used = trusted(seen);
    if (!std::ranges::all_of(used, &Observation::is_empty)) {
      annealer_.look_at(used);
      follower.step(annealer_, time, settings_.layers, std::ranges::any_of(used, &Observation::is_labelled));
    }
    const Agreement agreement = agreement_of(follower.track().pose, seen, views);
    const Status status = judge_.status_of(time, used, agreement);
    for (auto frame = frames_.rbegin(); frame != frames_.rend() && frame->time >= judge_.refuted_from(); ++frame)
      frame->status = Status::lost;
    const bool is_contested = status == Status::tracking && follower.has_close_rival();
    return {std::move(follower), std::move(seen), agreement, is_contested ? Status::ambiguous : status};
  }

  Whereabouts whereabouts(double time) const {
    constexpr double stride = 1, running_speed = 3;
    if (follower_) return {pose().position(), stride + running_speed * (time - follower_->track().time)};
    const auto& [x, y, z] = settings_.subject;
    return {{x.value_or(NAN), y.value_or(NAN), z.value_or(NAN)}};
  }

  /// Tries once more without any camera that proves far worse than the rest, since it has dragged the fit.
  Pose fit_afresh(const Sighting& sighting, const Observations& seen, std::span<const View> views) {
    const auto known = follower_ ? std::optional(pose()) : std::nullopt;
    Pose found = find_pose(annealer_, sighting, studio_, known);
    const Agreement agreement = agreement_of(found, seen, views), best = ranked(agreement);
    constexpr float far_worse = 0.6F;
    if (best.size() < 3 || best.back() > far_worse * best[1]) return found;
    Observations others = seen;
    for (std::size_t c = 0; c < seen.size(); ++c) {
      if (agreement[c] <= far_worse * best[1]) others[c] = {};
    }
    annealer_.look_at(others);
    return find_pose(annealer_, sighting, studio_, known);
  }

  std::optional<Attempt> search(double time, std::span<const View> views) {
    constexpr std::size_t most_tries = 2;
    std::vector<Sighting> sightings = lookout_.look(observers_, views, whereabouts(time));
    sightings.resize(std::min(most_tries, sightings.size()));
    for (const Sighting& sighting : sightings) {
      const Region region{sighting.points, follower_ ? height() : std::min(sighting.span().norm(), height())};
      Observations seen = observe(views, region, sighting.landmarks);
      annealer_.look_at(seen);
      // A live camera runs on during a long search, so a short one has to follow it.
      const bool was_held = follower_ && frames_.back().status != Status::lost && sighting.landmarks.empty();
      Pose found = was_held ? catch_up(annealer_, sighting, pose()) : pose();
      if (!was_held || !judge_.is_as_usual(agreement_of(found, seen, views))) {
        found = fit_afresh(sighting, seen, views);
      }
      const Agreement agreement = agreement_of(found, seen, views);
      if (!judge_.admits(time, agreement)) continue;
      if (!follower_) remarks_ = lookout_.remarks_on(sighting, anatomy_);
      if (follower_ && frames_.back().status == Status::lost) note_return(time, found);
      const Track track{.pose = found, .time = time, .age = follower_ ? follower_->track().age : 0};
      return Attempt{Follower(track), std::move(seen), agreement, Status::tracking};
    }
    // Looking is cheap, but fitting what proves to be nobody is not.
    if (!sightings.empty()) {
      next_search_ = time + search_pause_;
      search_pause_ = std::min(2 * search_pause_, longest_pause);
    }
    return std::nullopt;
  }

  void note_return(double time, const Pose& found) {
    constexpr double step = 0.8;
    const double away = (found.position() - pose().position()).norm();
    if (away < step || std::exchange(has_returned_elsewhere_, true)) return;
    remarks_.push_back(fmt::format(
        "at {:.2f} s the person was found again {:.1f} m from where they were lost; check that it is the same one",
        time, away));
  }

  /// A start in a wrong pose can fit well enough to last, so the search is made afresh while the person moves on.
  void reconsider(Attempt& attempt, double time, std::span<const View> views) {
    const Pose ours = attempt.follower.value().track().pose;
    const std::vector<Sighting> sightings = lookout_.look(observers_, views, {ours.position(), 0.5});
    if (sightings.empty()) return;
    const Observations used = trusted(attempt.seen);
    annealer_.look_at(used);
    const Pose found = find_pose(annealer_, sightings[0], studio_, std::nullopt);
    if (annealer_.cost(found) > 0.85F * annealer_.cost(ours)) return;
    attempt.follower = Follower({.pose = found, .time = time});
    attempt.agreement = agreement_of(found, attempt.seen, views);
  }

  void accept(double time, const Attempt& attempt) {
    follower_ = attempt.follower;
    search_pause_ = shortest_pause;
    const Figure<float> figure = anatomy_.figure(pose());
    for (std::size_t c = 0; c < observers_.size(); ++c) {
      if (attempt.agreement[c] > least_agreement) observers_[c].learn(anatomy_.rig, figure, attempt.seen[c].camera);
    }
    opening_.add(frames_, time, trusted(attempt.seen));
    watch_.add(annealer_, pose(), attempt.seen, attempt.agreement);
  }

  static constexpr double shortest_pause = 0.1, longest_pause = 1;

  Studio studio_;
  BodyTrackerSettings settings_;
  Anatomy anatomy_;
  Annealer annealer_;
  std::vector<Observer> observers_;
  Lookout lookout_;
  Judge judge_;
  CameraWatch watch_;
  std::optional<Follower> follower_;
  std::vector<Frame> frames_;
  Opening opening_;
  std::vector<std::string> remarks_;
  bool has_returned_elsewhere_ = false;
  double next_search_ = -HUGE_VAL, search_pause_ = shortest_pause;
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
