#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/filter_options.hpp"
#include "cli/results.hpp"
#include "formats/text.hpp"
#include "report/progress_bar.hpp"
#include "report/stopwatch.hpp"
#include "series/matrices.hpp"
#include "series/report.hpp"

namespace myriad {
namespace {

Json results_of(const series::Options& options, const series::Run& run, const Device& device) {
  const Eigen::Index last = run.steps.size() - 1;
  Json results{{"command", "filter"},
               {"model", to_string(*options.model)},
               {"method", to_string(options.method)},
               {"backend", to_string(device.backend())},
               {"device", device.name()},
               {"steps", run.steps.size()},
               {"missing_readings", run.missing_readings},
               {"log_evidence", run.log_evidence[last]},
               {"fields", run.fields},
               {"mean", series::rows_of(run.filtered.mean.row(last)).front()},
               {"covariance", series::rows_of(run.last_covariance)}};
  if (!run.grid_cells.empty()) results["grid_cells"] = run.grid_cells;
  for (const auto& [key, rows] : run.learnt) results["learnt"]["linear"][key] = rows;
  if (run.learning_rounds > 0) results["learning_rounds"] = run.learning_rounds;
  return results;
}

void filter(const FilterOptions& all, const Settings& settings) {
  const Stopwatch whole_run;
  const series::Options& options = all.series;
  for (const char* key : {"model", "data", "out"}) settings.require(key);
  if (std::error_code ignored; equivalent(options.data, all.out / "estimates.csv", ignored))
    throw InputError({options.data}, "this run would overwrite its own data; give another --out");
  const bool has_particles = options.method == series::Method::particle;
  const Device& device = device_for(has_particles ? options.engine.backend : Backend::cpu);

  ProgressBar bar(all.quiet);
  const series::Run run = series::run(options, [&](double share, std::string_view stage) { bar.update(share, stage); });
  bar.erase();

  std::string method = to_string(options.method) + " filter";
  if (has_particles)
    method += fmt::format(", {} particles on {}", options.engine.particles, describe(device, options.engine.threads));
  if (!run.grid_cells.empty()) method += fmt::format(", {} cells", fmt::join(run.grid_cells, " x "));
  Page page("Filter",
            fmt::format("{}: {} model, {}", options.data.filename().string(), to_string(*options.model), method));
  series::add_report(page, run);

  OutputFolder folder(all.out);
  series::write_estimates(folder.open("estimates.csv"), run);
  Json results = results_of(options, run, device);
  results["timings"] = {{"total_seconds", whole_run.seconds()}};
  commit_results(folder, results, std::move(page), run.warnings, settings);

  print_warnings(run.warnings);
  if (all.quiet) return;
  const Eigen::Index last = run.steps.size() - 1;
  fmt::print("Ran:      {} steps, {}\n", run.steps.size(), method);
  for (const auto& [key, rows] : run.learnt) fmt::print("Learnt:   linear.{} = {}\n", key, rows);
  fmt::print("Evidence: {:.6f} (log)\n", run.log_evidence[last]);
  for (Eigen::Index field = 0; field < std::ssize(run.fields); ++field) {
    fmt::print("Last:     {} = {:.7g}, sd {:.6g}\n", printable(run.fields[field]), run.filtered.mean(last, field),
               run.filtered.sd(last, field));
  }
  fmt::print("Report:   {}\n", (all.out / "report.html").string());
}

}  // namespace

Command filter_command() { return {"filter", "Run a built-in model over a CSV, with any Bayes filter.", filter}; }

}  // namespace myriad
