#include <fmt/core.h>

#include <nlohmann/json.hpp>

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
};

void declare(Settings& settings, Options& options) {
  bench::Setup& setup = options.setup;
  settings.add("out", options.out, "The folder for the results.");
  settings.add("quiet", options.quiet, "Print nothing but errors.");
  settings.add("particles", options.particles, "", {1, max_particles},
               "The counts to time. Without them, the count grows until a step is slow.");
  settings.add("seed", setup.seed, "Chooses the noise, and the simulated building.");
  settings.add("backend", setup.backend, backend_names(), "What to time; auto takes every back end that works.");
  settings.add("threads", setup.threads, "", {0, max_threads}, "CPU threads; 0 is one for each core.");
  settings.add("map", setup.map, "Time localization on this map, in place of a simulated one.");
  settings.add("log", setup.log, "The log for that map.");
  settings.add("initial_pose", setup.initial_pose, "The pose at its first scan.");
}

Table table_of(const std::vector<Timing>& timings) {
  Table table{{"filter", "particles", "ms a step", "particles/s", "speed-up"}};
  for (const Timing& timing : timings) {
    table.rows.push_back({timing.filter, std::to_string(timing.particles), fmt::format("{:.4f}", timing.ms),
                          compact(1000 * timing.particles / timing.ms),
                          timing.speedup ? fmt::format("{:.1f}x", *timing.speedup) : ""});
  }
  return table;
}

std::string text_of(const Table& table) {
  const auto line = [](const auto& row) {
    return fmt::format("  {:<26}{:>11}{:>12}{:>13}{:>10}\n", row[0], row[1], row[2], row[3], row[4]);
  };
  std::string text = line(table.header);
  for (const auto& row : table.rows) text += line(row);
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

void run_jobs(const std::vector<Job>& jobs, const Options& options, const Settings& settings) {
  settings.require("out");
  std::string devices;
  for (const Device* device : bench::devices(options.setup)) {
    devices += (devices.empty() ? "" : " and ") + describe(*device, options.setup.threads);
  }
  const Interruption interrupted;
  OutputFolder folder(options.out);
  Page page("Benchmark", devices);
  Json results{{"command", "bench"}, {"devices", devices}};
  if (!options.quiet) fmt::print("Back ends: {}\n", devices);

  std::vector<Figure> plots;
  std::vector<Table> tables;
  for (const Job& job : jobs) {
    ProgressBar bar(options.quiet);
    const bench::Sweep sweep = bench::sweep(job, options.particles, [&](double share, const std::string& status) {
      bar.update(share, status);
      return !interrupted;
    });
    bar.erase();
    const Table table = table_of(sweep.timings);
    const std::string plot = plot_of(job, sweep.timings).svg();
    std::string text = fmt::format("\n{}\n{}", job.title, text_of(table));
    for (const Timing& most : sweep.real_time) {
      text += fmt::format("  30 Hz holds up to {} particles with {}\n", compact(most.particles), most.filter);
      page.add_headline(fmt::format("{} at 30 Hz: {}", job.name, most.filter), compact(most.particles));
    }
    if (!options.quiet) fmt::print("{}", text);
    plots.push_back({plot});
    tables.push_back(table);
    folder.open(job.name + ".svg") << plot;
    results[job.name] = {
        {"title", job.title}, {"timings", json_of(sweep.timings)}, {"most_at_30_hz", json_of(sweep.real_time)}};
  }

  page.add_section("Time against count", "Each time is the median of five batches of steps.");
  page.add_figures(plots);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    page.add_section(jobs[i].title, "The speed-up is over the baseline on the same processor.");
    page.add_table(tables[i]);
  }

  for (const char* stale : {"engine.svg", "localize.svg"}) folder.drop_stale(stale);
  const std::string stop = "interrupted; the results hold what was timed until then";
  results["interrupted"] = static_cast<bool>(interrupted);
  commit_results(folder, results, std::move(page), interrupted ? std::vector{stop} : std::vector<std::string>{},
                 settings);
  if (!options.quiet) fmt::print("\nReport: {}\n", (options.out / "report.html").string());
  if (interrupted) throw std::runtime_error(stop);
}

template <auto... MakeJob>
void run(const Options& options, const Settings& settings) {
  run_jobs({MakeJob(options.setup)...}, options, settings);
}

}  // namespace

Command bench_all_command() {
  return {"bench all", "Time the engine and the localizer over particle counts, beside their baselines.",
          run<bench::engine_job, bench::localize_job>};
}
Command bench_engine_command() { return {"bench engine", "Time the engine's step alone.", run<bench::engine_job>}; }
Command bench_localize_command() {
  return {"bench localize", "Time a whole localizer update.", run<bench::localize_job>};
}

}  // namespace myriad
