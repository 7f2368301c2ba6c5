#include "cli/bench_track.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "report/text.hpp"

namespace myriad::bench {
namespace {

const char* filter_of(const TrackTiming& timing) { return timing.layers == 1 ? "plain" : "annealed"; }

std::string fixed(double number, int decimals) {
  return std::isfinite(number) ? fmt::format("{:.{}f}", number, decimals) : "-";
}

}  // namespace

Table table_of(const TrackSweep& sweep) {
  Table table{{"filter", "particles", "layers", "poses a frame", "ms a frame", "frames/s", "poses/s", "error (mm)",
               "start-up (s)"}};
  for (const TrackTiming& timing : sweep.timings) {
    table.rows.push_back({fmt::format("{}, {}", to_string(timing.backend), filter_of(timing)),
                          std::to_string(timing.particles), std::to_string(timing.layers),
                          fixed(timing.poses_per_frame, 0), fixed(timing.ms, 1), fixed(1000 / timing.ms, 1),
                          std::isfinite(timing.poses_per_second) ? compact(timing.poses_per_second) : "-",
                          fixed(1000 * timing.error, 1), fixed(timing.startup_seconds, 2)});
  }
  return table;
}

Plot plot_of(const TrackSweep& sweep) {
  std::map<std::pair<Backend, std::size_t>, std::vector<Point>> lines;
  for (const TrackTiming& timing : sweep.timings) {
    if (std::isfinite(timing.error)) lines[{timing.backend, timing.layers}].push_back({timing.ms, 1000 * timing.error});
  }
  Plot plot{.title = "Body tracking", .x = {"time a frame (ms)", true}, .y = {"mean joint error (mm)", true}};
  for (auto& [line, points] : lines) {
    const auto [backend, layers] = line;
    std::ranges::sort(points, {}, &Point::x);
    plot.series.push_back(
        {fmt::format("{}, {}", to_string(backend), layers == 1 ? "plain" : fmt::format("{} layers", layers)), points,
         Plot::Marks::line_and_dots});
  }
  return plot;
}

Json json_of(const TrackSweep& sweep) {
  Json rows = Json::array();
  for (const TrackTiming& timing : sweep.timings) {
    rows.push_back({{"filter", filter_of(timing)},
                    {"backend", to_string(timing.backend)},
                    {"particles", timing.particles},
                    {"layers", timing.layers},
                    {"poses_per_frame", timing.poses_per_frame},
                    {"ms", timing.ms},
                    {"frames_per_second", 1000 / timing.ms},
                    {"poses_per_second", timing.poses_per_second},
                    {"mean_error", timing.error},
                    {"startup_seconds", timing.startup_seconds}});
  }
  return {{"frames", sweep.frames}, {"timings", rows}};
}

}  // namespace myriad::bench
