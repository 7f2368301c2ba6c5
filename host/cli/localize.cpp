#include "cli/localize.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <thread>

#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/localize_tally.hpp"
#include "cli/log_window.hpp"
#include "cli/results.hpp"
#include "formats/estimates.hpp"
#include "myriad/error.hpp"
#include "myriad/formats/ros_map.hpp"
#include "myriad/formats/tum.hpp"
#include "myriad/localizer.hpp"
#include "report/localization_report.hpp"
#include "report/localization_video.hpp"
#include "report/progress_bar.hpp"
#include "report/stopwatch.hpp"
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
  const Stopwatch whole_run;
  for (const char* key : {"map", "log", "out"}) settings.require(key);
  keep_reference(options.reference, options.output.out / "trajectory.tum");
  const bool quiet = options.output.quiet;
  std::optional<Window> window;
  if (options.output.show) window.emplace("myriad localize");
  const RosMap map = read_ros_map(options.map);
  LogWindow log(options);
  LocalizeTally tally(options.reference.empty() ? std::vector<StampedPose>{} : read_tum(options.reference));
  Localizer localizer = localizer_on(map, options);

  const Interruption interrupted;
  OutputFolder folder(options.output.out);
  Writers writers(folder, options.output, map.grid, localizer, window);
  const std::string backend = describe(localizer.device(), options.localizer.threads);
  if (!quiet) fmt::print("Takes:    {}\nBack end: {}\n", log.reader().choice(), backend);
  const double setup_seconds = whole_run.seconds();

  const auto write_smoothed = [&](bool all) {
    for (const StampedPose& pose : localizer.smoothed(all)) {
      writers.add_to_trajectory(pose);
      tally.add_smoothed(pose);
    }
  };
  ProgressBar bar(quiet);
  while (const auto entry = log.next()) {
    const Stopwatch update;
    const PoseEstimate estimate = localizer.update(entry->scan, entry->odom_from_base);
    ScanRecord record{entry->scan.time, estimate, entry->odom_from_base, 1000 * update.seconds()};
    tally.add(record, entry->scan);
    writers.add(record, entry->scan);
    if (!options.localizer.smooth) writers.add_to_trajectory({record.time, estimate.map_from_base});
    write_smoothed(false);
    bar.update(log.progress(),
               fmt::format("{}, {} particles", to_string(estimate.status), compact(estimate.particles)));
    if (interrupted || writers.is_window_closed()) break;
  }
  bar.erase();
  write_smoothed(true);

  const bool is_cut_short = log.next().has_value();
  std::vector<std::string> warnings = map.warnings;
  for (const auto& more : {log.reader().warnings(), tally.warnings()})
    warnings.insert(warnings.end(), more.begin(), more.end());

  const std::string stop = fmt::format("interrupted after {} scans; the results go that far", tally.scans());
  Page page("Localization", fmt::format("{} on {}, with {}", options.log.filename().string(),
                                        options.map.filename().string(), backend));
  tally.add_headlines(page);
  if (is_cut_short) page.add_warning(stop);
  writers.finish(page, tally.matches());

  Json results{{"command", "localize"},
               {"backend", to_string(localizer.device().backend())},
               {"device", localizer.device().name()},
               {"interrupted", is_cut_short},
               {"log_choice", log.reader().choice()},
               {"skipped_records", log.reader().skipped()}};
  results.update(tally.json());
  results["timings"].update({{"setup_seconds", setup_seconds}, {"total_seconds", whole_run.seconds()}});
  commit_results(folder, results, std::move(page), warnings, settings);

  print_warnings(warnings);
  if (!quiet) fmt::print("{}Report:   {}\n", tally.text(), (options.output.out / "report.html").string());
  if (is_cut_short) throw std::runtime_error(stop);
}

Command localize_command() { return {"localize", "Find and follow a robot on a map, from its lidar log.", localize}; }

}  // namespace myriad
