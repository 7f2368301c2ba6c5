#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "capture/source.hpp"
#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/results.hpp"
#include "contour/files.hpp"
#include "contour/settings.hpp"
#include "options/output.hpp"
#include "report/canvas.hpp"
#include "report/plot.hpp"
#include "report/progress_bar.hpp"
#include "report/video_writer.hpp"
#include "report/window.hpp"

namespace myriad {
namespace {

constexpr double overlay_length = 800;  // Of its longer side. Encoding takes longer than tracking.
constexpr double assumed_fps = 30;
constexpr std::size_t most_stills = 8;

struct ContourOptions {
  std::filesystem::path input{}, outline{}, learn_from{};
  int first_frame = 0;
  OutputOptions output{.out = "out/contour", .video = true};
  ContourSettings tracker{};
};

void declare(Settings& settings, ContourOptions& options) {
  settings.add("input", options.input, "A video, or a folder of numbered images.");
  settings.add("outline", options.outline, "A CSV of x,y pixels, in order round the object on the first frame.");
  settings.add("first_frame", options.first_frame, "", {0, 1e9}, "The frame that the outline is drawn on, from 0.");
  settings.add("learn_from", options.learn_from, "An earlier run's estimates.csv, to learn the dynamics from.");
  declare(settings, options.output);
  declare(settings, options.tracker);
}

std::optional<contour::Dynamics> dynamics_from(const std::filesystem::path& file) {
  if (file.empty()) return std::nullopt;
  const std::vector<ContourEstimate> track = contour::read_track(file);
  try {
    return learn_dynamics(track);
  } catch (const InputError& error) {
    throw InputError({file}, error.what());
  }
}

ContourTracker start_tracker(const ContourOptions& options, const cv::Mat& frame) {
  try {
    return {frame, contour::read_outline(options.outline), options.tracker, dynamics_from(options.learn_from)};
  } catch (const OutlineError& error) {
    throw InputError({options.outline}, error.what());
  }
}

cv::Mat overlay(const cv::Mat& frame, const ContourTracker& tracker, std::size_t number) {
  const double zoom = overlay_length / std::max(frame.cols, frame.rows);
  const auto even = [&](int length) { return 2 * cvCeil(length * zoom / 2); };
  cv::Mat picture;
  cv::resize(frame, picture, {even(frame.cols), even(frame.rows)});
  std::vector<Point> curve;
  for (const cv::Point2d& pixel : tracker.outline())
    curve.push_back({(pixel.x + 0.5) * picture.cols / frame.cols, (pixel.y + 0.5) * picture.rows / frame.rows});
  curve.push_back(curve.front());
  const Status status = tracker.estimate().status;
  canvas::line(picture, curve, colour_of(status), status == Status::lost ? 1 : 2);
  canvas::label(picture, fmt::format("frame {}, {}", number, to_string(status)), 16);
  return picture;
}

/// A few overlays, evenly spread over a run whose length is not known.
class Stills {
 public:
  bool wants(std::size_t index) const { return index % stride_ == 0; }

  void add(const cv::Mat& picture) {
    figures_.push_back({canvas::to_svg(picture, "the outline on a frame")});
    if (figures_.size() <= most_stills) return;
    for (std::size_t k = 1; k < figures_.size(); ++k) figures_.erase(figures_.begin() + k);
    stride_ *= 2;
  }

  const std::vector<Figure>& figures() const { return figures_; }

 private:
  std::vector<Figure> figures_;
  std::size_t stride_ = 1;
};

std::vector<Figure> plots_of(std::span<const ContourEstimate> track, int first_frame) {
  Plot path{"Path of the centre", {"x (px)"}, {"-y (px)"}, {{.marks = Plot::Marks::line_and_dots}}};
  Plot fit{"Fit, against that of recent frames", {"frame"}, {"fit"}, {Plot::Series{}}};
  fit.shadings.push_back({"lost", palette::red});
  for (double frame = first_frame; const ContourEstimate& row : track) {
    const bool is_lost = row.status == Status::lost;
    path.series[0].points.push_back(is_lost ? gap : Point{row.shape.x, -row.shape.y});
    fit.series[0].points.push_back({frame, row.fit});
    if (is_lost) fit.shadings[0].spans.push_back({frame - 0.5, frame + 0.5});
    ++frame;
  }
  return {{path.svg()}, {fit.svg()}};
}

Json json_of(const contour::Dynamics& dynamics) {
  Json json;
  for (int k = 0; const contour::FieldMotion& motion : dynamics)
    json[contour::field_names[k++]] = {{"persistence", motion.persistence}, {"pull", motion.pull}, {"sd", motion.sd}};
  return json;
}

void follow_contour(const ContourOptions& options, const Settings& settings) {
  Results results("contour", settings, options.output.out, options.output.quiet);
  for (const char* key : {"input", "outline"}) settings.require(key);
  for (const auto& file : {options.outline, options.learn_from}) results.spare(file, "estimates.csv");
  results.spare(options.input, "run.mp4");
  std::optional<Window> window;
  if (options.output.show) window.emplace("myriad contour");
  const auto source = open_source({Input::Role::video, 0, "", options.input});
  const Source::Facts facts = source->facts();
  const double fps = facts.fps > 0 ? facts.fps : assumed_fps;
  const std::int64_t first = facts.first + options.first_frame;
  View view;
  if (source->read(first, view) != Source::Outcome::read)
    throw InputError({options.input},
                     fmt::format("has no frame {}; give an earlier --first-frame", options.first_frame));
  ContourTracker tracker = start_tracker(options, view.image);

  OutputFolder& folder = results.folder();
  const std::string backend = results.run_on(tracker.device(), options.tracker.threads);
  folder.drop_stale("run.mp4");
  std::optional<VideoWriter> video;
  if (options.output.video) video.emplace(folder.stage("run.mp4"), overlay(view.image, tracker, 0).size(), fps);
  std::vector<ContourEstimate> track{tracker.estimate()};
  Stills stills;
  std::size_t missing = 0;
  double tracking_seconds = 0;
  bool is_cut_short = false;
  const Interruption interrupted;
  for (ProgressBar bar(options.output.quiet);;) {
    const std::size_t index = track.size() - 1;
    if (video || window || stills.wants(index)) {
      const cv::Mat picture = overlay(view.image, tracker, options.first_frame + index);
      if (video) video->write(picture);
      if (stills.wants(index)) stills.add(picture);
      is_cut_short = window && !window->show(picture);
    }
    bar.update(1.0 * track.size() / (facts.last + 1 - first), to_string(track.back().status));
    const Source::Outcome outcome = source->read(first + std::ssize(track), view);
    if (outcome == Source::Outcome::ended) break;
    is_cut_short = is_cut_short || interrupted;
    if (is_cut_short) break;
    missing += outcome == Source::Outcome::missing;
    const Stopwatch step;
    track.push_back(tracker.update(outcome == Source::Outcome::read ? view.image : cv::Mat()));
    tracking_seconds += step.seconds();
  }
  if (video) video->finish();
  contour::write_track(folder.open("estimates.csv"), track, options.first_frame, fps);

  if (is_cut_short) results.cut_short(track.size(), "frames");
  if (missing > 0) results.warn({fmt::format("{} frames are missing from the input, and count as lost", missing)});
  if (const std::int64_t unread = facts.last + 1 - first - std::ssize(track); unread > 1 && !is_cut_short)
    results.warn({fmt::format("the video ends {} frames before its header says; it may be cut off", unread)});
  const auto lost = std::ranges::count(track, Status::lost, &ContourEstimate::status);
  const double speed = track.size() / fps / results.seconds();

  Page page("Contour tracking", fmt::format("{}, with {}", options.input.filename().string(), backend));
  page.add_headline("frames", std::to_string(track.size()));
  page.add_headline("lost", std::to_string(lost));
  page.add_headline("of the video's speed", fmt::format("{:.1f}x", speed));
  page.add_section("Track");
  page.add_figures(plots_of(track, options.first_frame));
  page.add_section("Frames", "The outline is green while tracking, amber while it has a rival, and red while lost.");
  page.add_figures(stills.figures());
  results.add({{"particles", tracker.particles()},
               {"frames", track.size()},
               {"lost_frames", lost},
               {"fps", fps},
               {"dynamics", json_of(tracker.dynamics())},
               {"timings", {{"tracking_seconds", tracking_seconds}}}});
  results.publish(std::move(page), fmt::format("Frames:   {}, {} of them lost, at {:.1f} times the video's speed\n",
                                               track.size(), lost, speed));
}

}  // namespace

Command contour_command() { return {"contour", "Follow an outline through a video.", follow_contour}; }

}  // namespace myriad
