#include "cli/track_tally.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "geometry/quantile.hpp"
#include "report/text.hpp"

namespace myriad {
namespace {

double percent_tracking(const BodyMotion& motion) {
  return 100.0 * std::ranges::count(motion.statuses, Status::tracking) / motion.statuses.size();
}

double poses_per_second(const BodyTracker::Work& work) { return work.seconds > 0 ? work.poses / work.seconds : 0; }

/// NaN, which JSON writes as null, if the camera never gave anything to go by.
double median_agreement(const BodyMotion& motion, std::size_t camera) {
  std::vector<float> values;
  for (const Agreement& frame : motion.agreement)
    if (camera < frame.size() && !std::isnan(frame[camera])) values.push_back(frame[camera]);
  return values.empty() ? NAN : quantile(values, 0.5);
}

Json cameras_json(const Capture& capture, const BodyMotion& motion) {
  Json json = Json::array();
  for (const Camera& camera : capture.studio().cameras) {
    json.push_back({{"name", camera.name},
                    {"size", {camera.width, camera.height}},
                    {"agreement", median_agreement(motion, json.size())}});
  }
  for (const Input& input : capture.inputs()) json[input.camera][to_string(input.role)] = input.shown();
  return json;
}

Json json_of(const JointErrors& errors) {
  Json json{{"mean", errors.mean},
            {"frames", std::ranges::count_if(errors.frames, [](double error) { return !std::isnan(error); })},
            {"longest_limb_loss", errors.longest_limb_loss}};
  for (const auto& [name, mean] : errors.joints) json["joints"][name] = mean;
  return json;
}

}  // namespace

Json TrackTally::json() const {
  Json json{{"frames", motion.times.size()},
            {"fps", fps},
            {"height", motion.height},
            {"tracking_share", percent_tracking(motion) / 100},
            {"statuses", Json::object()},
            {"error", errors ? json_of(*errors) : Json()},
            {"cameras", cameras_json(capture, motion)},
            {"live", nullptr},
            {"timings",
             {{"frames_per_second", tracked / loop_seconds},
              {"poses_per_second", poses_per_second(work)},
              {"poses", work.poses},
              {"annealing_seconds", work.seconds},
              {"tracking_seconds", loop_seconds},
              {"smoothing_seconds", smoothing_seconds}}}};
  for (const Status status : {Status::tracking, Status::ambiguous, Status::lost})
    json["statuses"][to_string(status)] = std::ranges::count(motion.statuses, status);
  if (!latencies_ms.empty()) {
    json["live"] = {{"tracked_frames", tracked},
                    {"dropped_frames", dropped},
                    {"latency_ms",
                     {{"median", quantile(latencies_ms, 0.5)},
                      {"p95", quantile(latencies_ms, 0.95)},
                      {"max", quantile(latencies_ms, 1)}}}};
  }
  return json;
}

std::string TrackTally::text() const {
  std::string text = fmt::format("Motion:   {} frames at {:.5g} Hz, of a person {:.2f} m tall\n", motion.times.size(),
                                 fps, motion.height);
  text += fmt::format("Status:   tracking on {:.1f}% of frames\n", percent_tracking(motion));
  if (errors) text += fmt::format("Error:    {:.1f} mm from the reference, on average\n", 1000 * errors->mean);
  text += fmt::format("Speed:    {} frames/s with decoding; {} poses/s in annealing\n", compact(tracked / loop_seconds),
                      compact(poses_per_second(work)));
  if (latencies_ms.empty()) return text;
  return text + fmt::format(
                    "Live:     {} frames tracked, {} dropped; latency {:.0f} ms (median), {:.0f} ms (95%), "
                    "{:.0f} ms at worst\n",
                    tracked, dropped, quantile(latencies_ms, 0.5), quantile(latencies_ms, 0.95),
                    quantile(latencies_ms, 1));
}

void TrackTally::add_headlines(Page& page) const {
  if (errors) page.add_headline("mean error", fmt::format("{:.0f} mm", 1000 * errors->mean));
  page.add_headline("frames tracking", fmt::format("{:.1f}%", percent_tracking(motion)));
  page.add_headline("height", fmt::format("{:.2f} m", motion.height));
  page.add_headline("frames a second", compact(tracked / loop_seconds));
  page.add_headline("poses a second", compact(poses_per_second(work)));
  if (latencies_ms.empty()) return;
  page.add_headline("frames dropped", std::to_string(dropped));
  page.add_headline("median latency", fmt::format("{:.0f} ms", quantile(latencies_ms, 0.5)));
}

std::string pairing_text(const Capture& capture) {
  const std::vector<Camera>& cameras = capture.studio().cameras;
  std::vector<std::vector<std::string>> inputs(cameras.size());
  for (const Input& input : capture.inputs()) {
    const bool is_url = input.address.find("://") != std::string::npos;
    const std::filesystem::path path = input.address;
    inputs[input.camera].push_back(is_url ? input.shown() : (path.parent_path().filename() / path.filename()).string());
  }
  std::string text;
  for (std::size_t i = 0; i < cameras.size(); ++i)
    text += fmt::format("{:<10}{}: {}\n", i == 0 ? "Cameras:" : "", cameras[i].name, fmt::join(inputs[i], ", "));
  return text;
}

}  // namespace myriad
