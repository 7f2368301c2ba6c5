#include "cli/simulate_track.hpp"

#include <fmt/core.h>

#include <deque>
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "formats/files.hpp"
#include "formats/output_folder.hpp"
#include "myriad/formats/calibration.hpp"
#include "myriad/formats/openpose.hpp"
#include "report/progress_bar.hpp"
#include "report/video_writer.hpp"

namespace myriad {
namespace {

namespace fs = std::filesystem;

/// Holds the run's settings, and marks a folder as one whose videos a later run may replace.
constexpr const char* record_name = "simulation.json";
constexpr std::array folder_names{"videos", "backgrounds", "masks", "keypoints"};

void check_options(const SimulateTrackOptions& options) {
  const StudioSettings& studio = options.studio;
  if (studio.width % 2 != 0 || studio.height % 2 != 0) {
    throw InputError(fmt::format("the images are {}x{}; give an even width and height, which H.264 needs", studio.width,
                                 studio.height));
  }
  if (fs::exists(options.out / record_name)) return;
  const auto refuse_if_there = [&](const char* name) {
    if (!fs::exists(options.out / name)) return;
    throw InputError({options.out / name},
                     "is not from a simulation, and would be replaced; give another folder as out");
  };
  for (const char* name : folder_names) refuse_if_there(name);
  for (const char* name : {"calibration.toml", "reference.csv", "track.json"}) refuse_if_there(name);
}

StudioSimulation set_up(const SimulateTrackOptions& options) {
  try {
    return StudioSimulation(options.bvh.empty() ? handstand_clip() : read_bvh(options.bvh), options.studio);
  } catch (const ClipError& error) {
    throw InputError({options.bvh.empty() ? "the generated handstand" : options.bvh}, error.what());
  }
}

fs::path stage_inside(OutputFolder& folder, const std::string& name) {
  fs::path file = folder.stage(name);
  fs::create_directories(file.parent_path());
  return file;
}

void write_image(const fs::path& file, const cv::Mat& image) {
  if (!cv::imwrite(file, image)) throw InputError({file}, "cannot be written; check the free space on its disk");
}

void write_views(OutputFolder& folder, const StudioSimulation& simulation, const SimulateTrackOptions& options) {
  const std::vector<Camera>& cameras = simulation.cameras();
  const std::vector<cv::Mat> backgrounds = simulation.backgrounds();
  std::deque<VideoWriter> videos;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    write_image(stage_inside(folder, fmt::format("backgrounds/{}.png", cameras[i].name)), backgrounds[i]);
    videos.emplace_back(stage_inside(folder, fmt::format("videos/{}.mp4", cameras[i].name)), backgrounds[i].size(),
                        options.studio.fps, VideoWriter::Purpose::to_track);
  }

  ProgressBar progress(options.quiet);
  const Interruption interrupted;
  for (std::size_t frame = 0; frame < simulation.frames(); ++frame) {
    if (interrupted) throw std::runtime_error("interrupted; nothing was written");
    progress.update(static_cast<double>(frame) / simulation.frames(), fmt::format("frame {}", frame));
    const std::vector<View> views = simulation.views(frame);
    for (std::size_t i = 0; i < views.size(); ++i) {
      const std::string stem = fmt::format("{0}/{0}_{1:06}", cameras[i].name, frame);
      videos[i].write(views[i].image);
      if (options.studio.masks) write_image(stage_inside(folder, "masks/" + stem + ".png"), views[i].mask);
      if (options.studio.keypoints) {
        const fs::path file = stage_inside(folder, "keypoints/" + stem + ".json");
        std::ofstream out(file);
        write_openpose(out, views[i].people, KeypointLayout::halpe_26);
        finish_writing(out, file);
      }
    }
  }
  for (VideoWriter& video : videos) video.finish();
}

void write_configs(OutputFolder& folder, SimulateTrackOptions options, const StudioSimulation& studio) {
  Json track{{"calibration", "calibration.toml"},
             {"videos", "videos"},
             {"backgrounds", "backgrounds"},
             {"reference", "reference.csv"}};
  if (options.studio.bystander) {
    const Eigen::Vector3d start = studio.reference().frames[0][0];
    track["subject"] = {{"x", start.x()}, {"y", start.y()}};
  }
  folder.open("track.json") << track.dump(2) << '\n';
  Settings settings;
  declare(settings, options);
  folder.open(record_name) << settings.to_json().dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

void run(const SimulateTrackOptions& options, const Settings& settings) {
  settings.require("out");
  simulate_track(options);
  if (!options.quiet) fmt::print("Track it with the config {}\n", (options.out / "track.json").string());
}

}  // namespace

void declare(Settings& settings, SimulateTrackOptions& options) {
  settings.add("bvh", options.bvh, "The motion to perform. If empty, a generated handstand.");
  settings.add("out", options.out, "The folder for the calibration, the videos, the backgrounds and the true joints.");
  settings.add("quiet", options.quiet, "Print nothing but errors.");
  declare(settings, options.studio);
}

void simulate_track(const SimulateTrackOptions& options) {
  check_options(options);
  const StudioSimulation simulation = set_up(options);
  OutputFolder folder(options.out);
  write_calibration(folder.open("calibration.toml"), simulation.cameras());
  write_joints_csv(folder.open("reference.csv"), simulation.reference(), options.studio.fps);
  write_configs(folder, options, simulation);
  write_views(folder, simulation, options);
  for (const char* name : folder_names) folder.drop_folder(name);
  folder.commit();
  if (options.quiet) return;

  const Performer& performer = simulation.performer();
  fmt::print("Clip:     {:.2f} s from its frame {}, at {:.6g} m a unit; the figure is {:.2f} m tall\n",
             performer.seconds(), performer.first_frame(), performer.unit(), adult_height * performer.at(0).size);
  fmt::print("Rendered: {} frames for each of {} cameras, in {}\n", simulation.frames(), simulation.cameras().size(),
             options.out.string());
}

Command simulate_track_command() {
  return {"simulate track", "Render a BVH clip, or a generated handstand, to calibrated cameras.", run};
}

}  // namespace myriad
