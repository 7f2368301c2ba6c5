#include "cli/track.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "capture/resample.hpp"
#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/results.hpp"
#include "cli/track_tally.hpp"
#include "myriad/error.hpp"
#include "myriad/formats/bvh.hpp"
#include "report/body_report.hpp"
#include "report/body_scene.hpp"
#include "report/progress_bar.hpp"
#include "report/video_writer.hpp"
#include "report/window.hpp"

namespace myriad {
namespace {

constexpr double live_video_fps = 30;

std::string pose_line(std::size_t frame, double time, std::span<const Bone> bones, const BodyEstimate& estimate,
                      std::optional<double> latency_ms) {
  const auto rounded = [](double number) { return std::round(number * 1e5) / 1e5; };
  Json line{{"frame", frame}, {"time", rounded(time)}, {"status", to_string(estimate.status)}};
  if (latency_ms) line["latency_ms"] = std::round(*latency_ms * 10) / 10;
  Json& joints = line["joints"] = Json::object();
  for (std::size_t i = 0; i < estimate.joints.size(); ++i)
    for (const double coordinate : estimate.joints[i]) joints[bones[i].name].push_back(rounded(coordinate));
  return line.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// One pass of the tracker through the inputs, and all that is shown or kept on the way.
class Run {
 public:
  Run(const TrackOptions& options, Capture& capture, BodyTracker& tracker, OutputFolder& folder,
      std::optional<Window>& window)
      : options_(options),
        capture_(capture),
        tracker_(tracker),
        window_(window),
        report_(capture.studio().cameras, capture.studio().up),
        scene_(capture.studio().cameras, capture.studio().up) {
    folder.drop_stale("run.mp4");
    if (options.output.video)
      video_.emplace(folder.stage("run.mp4"), scene_.size(), is_live() ? live_video_fps : capture.feed().fps());
    if (options.print_poses) std::signal(SIGPIPE, SIG_IGN);  // A reader that leaves must not cost the results.
  }

  /// Returns whether a recording was cut short. Stopping is how a live run ends.
  bool follow(TrackTally& tally) {
    const Stopwatch loop;
    ProgressBar bar(options_.output.quiet || options_.print_poses, terminal_.get());
    const auto stop = [&] { return interrupted_ || is_dismissed_ || (is_live() && options_.is_over(loop.seconds())); };
    for (std::optional<Instant> instant; (instant = capture_.next(stop)) && !options_.is_over(instant->time);
         ++tally.tracked) {
      const BodyEstimate estimate = tracker_.update(instant->time, instant->views);
      std::optional<double> latency_ms;
      if (is_live()) latency_ms = tally.latencies_ms.emplace_back(1000 * instant->age.seconds());
      if (options_.print_poses) print(pose_line(tally.tracked, instant->time, tracker_.bones(), estimate, latency_ms));
      report_.add_views(tally.tracked, instant->views);
      show(*instant, estimate);
      const double progress = capture_.feed().progress();
      bar.update(options_.duration ? std::fmax(progress, instant->time / *options_.duration) : progress,
                 fmt::format("frame {}, {}", tally.tracked, to_string(estimate.status)));
    }
    tally.loop_seconds = loop.seconds();
    tally.fps = capture_.feed().fps();
    const bool is_cut_short = !is_live() && stop() && capture_.next();
    capture_.next([] { return true; });  // Brings the decoders to rest.
    tally.dropped = capture_.feed().dropped();
    return is_cut_short;
  }

  /// A recording's video shows the smoothed motion, so its inputs are read again.
  void finish(Page& page, const BodyMotion& motion, const JointErrors* errors) {
    report_.add_to(page, motion, errors);
    if (!video_) return;
    if (!is_live()) film(motion);
    video_->finish();
  }

 private:
  bool is_live() const { return options_.capture.is_live(); }

  void print(const std::string& line) { is_dismissed_ |= std::puts(line.c_str()) == EOF || std::fflush(stdout) == EOF; }

  void show(const Instant& instant, const BodyEstimate& estimate) {
    const double due = video_ && is_live() ? std::floor(instant.time * live_video_fps) + 1 - filmed_ : 0;
    if (!window_ && due < 1) return;
    const cv::Mat picture = scene_.draw(instant.views, tracker_.bones(), estimate, instant.time);
    if (window_) is_dismissed_ |= !window_->show(picture);
    // Repeats keep the video in real time. They are capped, or a slow encoder would fall further behind at each frame.
    for (int repeat = 0; repeat < std::min(due, 8.0); ++repeat, ++filmed_) video_->write(picture);
  }

  void film(const BodyMotion& motion) {
    capture_.rewind();
    BodyScene scene(capture_.studio().cameras, capture_.studio().up);
    ProgressBar bar(options_.output.quiet, terminal_.get());
    std::size_t frame = 0;
    const auto stop = [&, was_interrupted = bool(interrupted_)] {
      return frame == motion.times.size() || (interrupted_ && !was_interrupted);
    };
    for (; const auto instant = capture_.next(stop); ++frame) {
      BodyEstimate estimate{motion.statuses[frame], {}, motion.agreement[frame]};
      for (const auto& joint : motion.animation.place(motion.animation.frames[frame]))
        estimate.joints.emplace_back(joint.translation());
      video_->write(scene.draw(instant->views, motion.animation.bones, estimate, instant->time));
      bar.update(1.0 * frame / motion.times.size(), "run.mp4");
    }
  }

  const TrackOptions& options_;
  Capture& capture_;
  BodyTracker& tracker_;
  std::optional<Window>& window_;
  const Interruption interrupted_;
  BodyReport report_;
  BodyScene scene_;
  std::optional<VideoWriter> video_;
  /// Standard error itself is muted whenever an image is being decoded.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> terminal_{fdopen(dup(STDERR_FILENO), "w"), std::fclose};
  std::size_t filmed_ = 0;
  bool is_dismissed_ = false;
};

/// Where the rate is only assumed, times mean nothing, and each frame meets the reference's row of the same number.
JointErrors errors_of(const BodyMotion& motion, JointTable reference, const Feed& feed) {
  for (std::size_t row = 0; feed.is_rate_assumed() && row < reference.times.size(); ++row)
    reference.times[row] = row / feed.fps();
  return joint_errors(motion.animation, motion.times, reference);
}

void write_motion(OutputFolder& folder, const BodyMotion& motion, double fps, const Eigen::Vector3d& up) {
  write_joints_csv(folder.open("joints.csv"), motion.animation, motion.times, motion.statuses, fps);
  write_bvh(folder.open("motion.bvh"), motion.animation, 1 / fps, up);
  write_trc(folder.open("joints.trc"), motion.animation, motion.times, fps, up);
}

}  // namespace

void track(const TrackOptions& options, const Settings& settings) {
  Results results("track", settings, options.output.out, options.output.quiet, options.print_poses ? stderr : stdout);
  settings.require("calibration");
  for (const char* result : {"joints.csv", "joints.trc"}) results.spare(options.reference, result);
  std::optional<Window> window;
  if (options.output.show) window.emplace("myriad track");
  const Skeleton skeleton = options.load_skeleton();
  Capture capture(options.capture);
  const Eigen::Vector3d up = capture.studio().up;
  const auto reference = options.reference.empty() ? std::nullopt : std::optional(read_joints(options.reference, up));
  BodyTracker tracker(capture.studio(), options.tracker, skeleton);

  Run run(options, capture, tracker, results.folder(), window);
  const std::string backend = results.run_on(tracker.device(), options.tracker.threads);
  results.print(pairing_text(capture));
  const double setup_seconds = results.seconds();

  TrackTally tally{capture};
  if (run.follow(tally)) results.cut_short(tally.tracked, "frames");
  if (tally.tracked == 0) throw std::runtime_error("stopped before the first frame");
  const Stopwatch smoothing;
  const BodyMotion motion = tracker.motion();
  tally.smoothing_seconds = smoothing.seconds();
  tally.work = tracker.work();
  tally.motion = options.capture.is_live() ? resampled(motion, tally.fps) : motion;
  write_motion(results.folder(), tally.motion, tally.fps, up);

  results.warn(capture.warnings());
  results.warn(motion.warnings);
  try {
    if (reference) tally.errors = errors_of(motion, *reference, capture.feed());
  } catch (const InputError& error) {
    results.warn({fmt::format("{}: {}", options.reference.string(), error.what())});
  }
  results.add({{"particles", tracker.particles()}});
  results.add(tally.json());
  results.add({{"timings", {{"setup_seconds", setup_seconds}}}});

  Page page("Body tracking", fmt::format("{} cameras of {}, with {}", capture.studio().cameras.size(),
                                         options.capture.calibration.filename().string(), backend));
  tally.add_headlines(page);
  run.finish(page, motion, tally.errors ? &*tally.errors : nullptr);
  results.publish(std::move(page), tally.text());
}

Command track_command() { return {"track", "Capture a person's motion from calibrated cameras.", track}; }

}  // namespace myriad
