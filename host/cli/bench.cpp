#include <fmt/core.h>

#include "cli/bench_track.hpp"
#include "cli/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/results.hpp"
#include "jobs.hpp"
#include "myriad/filter_settings.hpp"
#include "report/plot.hpp"
#include "report/progress_bar.hpp"
#include "report/text.hpp"
#include "settings/back_end.hpp"
#include "sweep.hpp"

namespace myriad {
namespace {

using bench::Job;
using bench::Timing;

struct Options {
  std::filesystem::path out = "out/bench";
  bool quiet = false;
  std::vector<std::uint64_t> particles;
  bench::Setup setup;
  bench::TrackGrid track;
};

// Each command declares only the settings that it reads.
struct FilterOptions : Options {};
struct TrackOptions : Options {};

void declare_common(Settings& settings, Options& options) {
  bench::Setup& setup = options.setup;
  settings.add("out", options.out, "The folder for the results.");
  settings.add("quiet", options.quiet, "Print nothing but errors.");
  settings.add("seed", setup.seed, "Chooses the noise, and the simulated building and studio.");
  settings.add("backend", setup.backend, backend_names(), "What to time; auto takes every back end that works.");
  settings.add("threads", setup.threads, "", {0, max_threads}, "CPU threads; 0 is one for each core.");
}

void declare_filters(Settings& settings, Options& options) {
  settings.add(
      "particles", options.particles, "", {1, max_particles},
      "The counts at which to time the engine and the localizer. Without them, the count grows until a step is slow.");
  settings.add("map", options.setup.map, "Time localization on this map, in place of a simulated one.");
  settings.add("log", options.setup.log, "The log for that map.");
  settings.add("initial_pose", options.setup.initial_pose, "The pose at its first scan.");
}

void declare_track(Settings& settings, bench::TrackGrid& grid, const std::string& particles_key) {
  settings.add(particles_key, grid.particles, "", {256, max_particles},
               "The body tracker's counts. Without them: 256 and 2,048 on the CPU; 4,096, 65,536 and 1M on a GPU.");
  settings.add("layers", grid.layers, "", {1, 1000},
               "The body tracker's layers, each with each count. Without them: 4 and 8, and on a GPU also 10.");
  settings.add("duration", grid.duration, "s", {0.05, 1e9}, "How much of the handstand to track. Without it, all.");
}

void declare(Settings& settings, FilterOptions& options) {
  declare_common(settings, options);
  declare_filters(settings, options);
}

void declare(Settings& settings, TrackOptions& options) {
  declare_common(settings, options);
  declare_track(settings, options.track, "particles");
}

// A count that the engine steps in a millisecond would keep the body tracker busy for hours, so it has its own.
void declare(Settings& settings, Options& options) {
  declare_common(settings, options);
  declare_filters(settings, options);
  declare_track(settings, options.track, "track_particles");
}

Table table_of(const Job& job, const std::vector<Timing>& timings) {
  Table table{{"filter", "particles", "ms a step", job.rays > 0 ? "rays/s" : "particles/s", "speed-up"}};
  for (const Timing& timing : timings) {
    table.rows.push_back({timing.filter, std::to_string(timing.particles), fmt::format("{:.4f}", timing.ms),
                          compact(1000.0 * std::max(job.rays, 1) * timing.particles / timing.ms),
                          timing.speedup ? fmt::format("{:.1f}x", *timing.speedup) : ""});
  }
  return table;
}

std::string text_of(const Table& table) {
  std::vector<std::vector<std::string>> rows{table.header};
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  std::vector<std::size_t> widths(table.header.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("  {:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

Plot plot_of(const Job& job, const std::vector<Timing>& timings) {
  Plot plot{.title = job.title, .x = {"particles", true}, .y = {"time a step (ms)", true}};
  plot.guide = {bench::real_time_ms, "30 Hz"};
  for (const Timing& timing : timings) {
    if (plot.series.empty() || plot.series.back().name != timing.filter) {
      plot.series.push_back({.name = timing.filter, .marks = Plot::Marks::line_and_dots});
    }
    plot.series.back().points.push_back({static_cast<double>(timing.particles), timing.ms});
  }
  return plot;
}

Json json_of(const std::vector<Timing>& timings) {
  Json rows = Json::array();
  for (const Timing& timing : timings) {
    rows.push_back({{"filter", timing.filter},
                    {"backend", to_string(timing.backend)},
                    {"particles", timing.particles},
                    {"ms", timing.ms},
                    {"speedup", timing.speedup ? Json(*timing.speedup) : Json()}});
  }
  return rows;
}

std::string describe_devices(const bench::Setup& setup) {
  std::string devices;
  for (const Device* device : bench::devices(setup)) {
    devices += (devices.empty() ? "" : " and ") + describe(*device, setup.threads);
  }
  return devices;
}

/// Runs sweeps one after another, and gathers their results.
class Benchmark {
 public:
  Benchmark(const Options& options, Results& results)
      : options_(options),
        results_(results),
        devices_(describe_devices(options.setup)),
        folder_(results.folder()),
        page_("Benchmark", devices_) {
    results.add({{"devices", devices_}});
    print(fmt::format("Back ends: {}\n", devices_));
  }

  void time(const Job& job) {
    const bench::Sweep sweep = bench::sweep(job, options_.particles, progress());
    add(job.name, job.title,
        "Each time is the median of five batches of steps. The speed-up is over the baseline on the same processor.",
        plot_of(job, sweep.timings), table_of(job, sweep.timings),
        {{"timings", json_of(sweep.timings)}, {"most_at_30_hz", json_of(sweep.real_time)}});
    for (const Timing& most : sweep.real_time) {
      print(fmt::format("  30 Hz holds up to {} particles with {}\n", compact(most.particles), most.filter));
      page_.add_headline(fmt::format("{} at 30 Hz: {}", job.name, most.filter), compact(most.particles));
    }
  }

  void time_tracker() {
    if (interrupted_) return;
    const bench::TrackSweep sweep = bench::sweep_track(options_.setup, options_.track, progress());
    add("track", fmt::format("Body tracking, {} frames of a handstand before four cameras", sweep.frames),
        "Under each annealed filter is a plain one with the particles of all its layers. A frame's time is the median, "
        "with the work on the images but without rendering or the search at the start. Poses a second are those of the "
        "annealing loop alone. The error is that of the smoothed motion, over shoulders, elbows, wrists, hips, knees "
        "and ankles.",
        plot_of(sweep), table_of(sweep), json_of(sweep));
  }

  void finish() {
    for (const char* stale : {"engine.svg", "localize.svg", "beam.svg", "track.svg"}) folder_.drop_stale(stale);
    if (interrupted_) results_.cut_short(timings_, "timings");
    results_.publish(page_, "\n");
  }

 private:
  bench::Progress progress() {
    return [this](double share, const std::string& status) {
      bar_.update(share, status);
      return !interrupted_;
    };
  }

  void print(const std::string& text) {
    bar_.erase();
    results_.print(text);
  }

  void add(const std::string& name, const std::string& title, std::string_view method, const Plot& plot,
           const Table& table, const Json& figures) {
    print(fmt::format("\n{}\n{}", title, text_of(table)));
    const std::string picture = plot.svg();
    folder_.open(name + ".svg") << picture;
    page_.add_section(title, method);
    page_.add_figures({{picture}});
    page_.add_table(table);
    results_.add({{name, {{"title", title}}}});
    results_.add({{name, figures}});
    timings_ += table.rows.size();
  }

  const Options& options_;
  Results& results_;
  Interruption interrupted_;
  std::string devices_;
  OutputFolder& folder_;
  Page page_;
  std::size_t timings_ = 0;
  ProgressBar bar_{options_.quiet};
};

template <class CommandOptions, auto... MakeJob>
void run(const CommandOptions& options, const Settings& settings) {
  Results results("bench", settings, options.out, options.quiet);
  const std::vector<Job> jobs{MakeJob(options.setup)...};
  Benchmark benchmark(options, results);
  for (const Job& job : jobs) benchmark.time(job);
  if constexpr (!std::is_same_v<CommandOptions, FilterOptions>) benchmark.time_tracker();
  benchmark.finish();
}

}  // namespace

Command bench_all_command() {
  return {"bench all", "Time the engine, the localizer and the body tracker, beside their baselines.",
          run<Options, bench::engine_job, bench::localize_job, bench::beam_job>};
}
Command bench_engine_command() {
  return {"bench engine", "Time the engine's step alone.", run<FilterOptions, bench::engine_job>};
}
Command bench_localize_command() {
  return {"bench localize", "Time a whole localizer update, and the beam model.",
          run<FilterOptions, bench::localize_job, bench::beam_job>};
}
Command bench_track_command() {
  return {"bench track", "Time the body tracker over particles and layers, against its error.", run<TrackOptions>};
}

}  // namespace myriad
