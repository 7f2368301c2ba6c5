#include "cli/localize.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/localize_tally.hpp"
#include "cli/read_ahead.hpp"
#include "cli/results.hpp"
#include "engine/stopwatch.hpp"
#include "formats/estimates.hpp"
#include "myriad/error.hpp"
#include "myriad/formats/ros_map.hpp"
#include "myriad/formats/tum.hpp"
#include "myriad/localizer.hpp"
#include "report/localization_report.hpp"
#include "report/localization_video.hpp"
#include "report/progress_bar.hpp"
#include "report/text.hpp"
#include "report/video_writer.hpp"
#include "report/window.hpp"

namespace myriad {
namespace {

/// Everything that is written scan by scan, or drawn from the scans.
class Writers {
 public:
  Writers(OutputFolder& folder, const LocalizeOutputOptions& output, const OccupancyGrid& map,
          const Localizer& localizer, std::optional<Window>& window)
      : localizer_(localizer),
        trajectory_(folder.open("trajectory.tum")),
        estimates_(folder.open("estimates.csv")),
        report_(map),
        window_(window) {
    write_estimates_header(estimates_);
    folder.drop_stale("run.mp4");
    const std::vector<Pose2> prior = cloud();
    report_.add_prior(prior, localizer.particles());
    if (output.video)
      file_.emplace(folder.stage("run.mp4"), LocalizationVideo::size(), LocalizationVideo::frames_per_second);
    if (!file_ && !window_) return;
    video_.emplace(map, output.video_speed, [this](const cv::Mat& frame) { play(frame); });
    video_->add_prior(prior, localizer.particles());
  }

  void add_to_trajectory(const StampedPose& pose) { write_tum(trajectory_, pose); }

  void add(const ScanRecord& record, const Scan& scan) {
    write_estimate(estimates_, record.time, record.estimate, record.milliseconds);
    report_.add(record);
    if (report_.wants_cloud()) report_.add_cloud(cloud());
    if (!video_) return;
    video_->add(record);
    if (video_->frame_due()) video_->add_frame(scan, cloud());
  }

  void finish(Page& page, std::span<const Match> matches) {
    report_.add_to(page, matches);
    if (file_) file_->finish();
  }

  bool is_window_closed() const { return is_window_closed_; }

 private:
  /// The window keeps the video's pace, or most logs would be over before they could be seen.
  void play(const cv::Mat& frame) {
    if (file_) file_->write(frame);
    if (!window_ || is_window_closed_) return;
    std::this_thread::sleep_for(
        std::chrono::duration<double>(1.0 / LocalizationVideo::frames_per_second - since_shown_.seconds()));
    since_shown_ = {};
    is_window_closed_ = !window_->show(frame);
  }

  std::vector<Pose2> cloud() const { return localizer_.cloud(std::min<std::size_t>(localizer_.particles(), 6000)); }

  const Localizer& localizer_;
  std::ostream &trajectory_, &estimates_;
  LocalizationReport report_;
  std::optional<LocalizationVideo> video_;
  std::optional<VideoWriter> file_;
  std::optional<Window>& window_;
  Stopwatch since_shown_;
  bool is_window_closed_ = false;
};

Localizer localizer_on(const RosMap& map, const LocalizeOptions& options) {
  try {
    return Localizer(map.grid, options.localizer);
  } catch (const MapError& error) {
    throw InputError({options.map}, error.what());
  }
}

}  // namespace

void localize(const LocalizeOptions& options, const Settings& settings) {
  Results results("localize", settings, options.output.out, options.output.quiet);
  for (const char* key : {"map", "log"}) settings.require(key);
  results.spare(options.reference, "trajectory.tum");
  std::optional<Window> window;
  if (options.output.show) window.emplace("myriad localize");
  const RosMap map = read_ros_map(options.map);
  LogWindow log(options);
  LocalizeTally tally(options.reference.empty() ? std::vector<StampedPose>{} : read_tum(options.reference));
  Localizer localizer = localizer_on(map, options);

  const Interruption interrupted;
  Writers writers(results.folder(), options.output, map.grid, localizer, window);
  results.print(fmt::format("Takes:    {}\n", log.reader().choice()));
  const std::string backend = results.run_on(localizer.device(), options.localizer.threads);
  const double setup_seconds = results.seconds();

  const auto write_smoothed = [&](bool all) {
    for (const StampedPose& pose : localizer.smoothed(all)) {
      writers.add_to_trajectory(pose);
      tally.add_smoothed(pose);
    }
  };
  ProgressBar bar(options.output.quiet);
  ReadAhead scans(log);
  while (const auto entry = scans.next()) {
    const Stopwatch update;
    const PoseEstimate estimate = localizer.update(entry->scan, entry->odom_from_base);
    ScanRecord record{entry->scan.time, estimate, entry->odom_from_base, 1000 * update.seconds()};
    tally.add(record, entry->scan);
    writers.add(record, entry->scan);
    if (!options.localizer.smooth) writers.add_to_trajectory({record.time, estimate.map_from_base});
    write_smoothed(false);
    bar.update(scans.progress(),
               fmt::format("{}, {} particles", to_string(estimate.status), compact(estimate.particles)));
    if (interrupted || writers.is_window_closed()) break;
  }
  bar.erase();
  write_smoothed(true);

  if (scans.stop()) results.cut_short(tally.scans(), "scans");
  for (const auto& warnings : {map.warnings, log.reader().warnings(), tally.warnings()}) results.warn(warnings);
  results.add({{"log_choice", log.reader().choice()}, {"skipped_records", log.reader().skipped()}});
  results.add(tally.json());
  results.add({{"timings", {{"setup_seconds", setup_seconds}}}});

  Page page("Localization", fmt::format("{} on {}, with {}", options.log.filename().string(),
                                        options.map.filename().string(), backend));
  tally.add_headlines(page);
  writers.finish(page, tally.matches());
  results.publish(std::move(page), tally.text());
}

Command localize_command() { return {"localize", "Find and follow a robot on a map, from its lidar log.", localize}; }

}  // namespace myriad
