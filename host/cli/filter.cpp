#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/results.hpp"
#include "formats/text.hpp"
#include "options/filter.hpp"
#include "report/progress_bar.hpp"
#include "series/matrices.hpp"
#include "series/report.hpp"

namespace myriad {
namespace {

Json json_of(const series::Options& options, const series::Run& run) {
  const Eigen::Index last = run.steps.size() - 1;
  Json results{{"model", to_string(*options.model)},
               {"method", to_string(options.method)},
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

std::string text_of(const series::Run& run, std::string_view method) {
  const Eigen::Index last = run.steps.size() - 1;
  std::string text = fmt::format("Ran:      {} steps, {}\n", run.steps.size(), method);
  for (const auto& [key, rows] : run.learnt) text += fmt::format("Learnt:   linear.{} = {}\n", key, rows);
  text += fmt::format("Evidence: {:.6f} (log)\n", run.log_evidence[last]);
  for (Eigen::Index field = 0; field < std::ssize(run.fields); ++field) {
    text += fmt::format("Last:     {} = {:.7g}, sd {:.6g}\n", printable(run.fields[field]),
                        run.filtered.mean(last, field), run.filtered.sd(last, field));
  }
  return text;
}

void filter(const FilterOptions& all, const Settings& settings) {
  Results results("filter", settings, all.out, all.quiet);
  const series::Options& options = all.series;
  for (const char* key : {"model", "data"}) settings.require(key);
  results.spare(options.data, "estimates.csv", "data");
  const bool has_particles = options.method == series::Method::particle;
  const Device& device = device_for(has_particles ? options.engine.backend : Backend::cpu);

  ProgressBar bar(all.quiet);
  const series::Run run = series::run(options, [&](double share, std::string_view stage) { bar.update(share, stage); });
  bar.erase();

  const std::string backend = results.run_on(device, has_particles ? options.engine.threads : 1);
  series::write_estimates(results.folder().open("estimates.csv"), run);
  results.add(json_of(options, run));
  results.warn(run.warnings);

  std::string method = to_string(options.method) + " filter";
  if (has_particles) method += fmt::format(", {} particles", options.engine.particles);
  if (!run.grid_cells.empty()) method += fmt::format(", {} cells", fmt::join(run.grid_cells, " x "));
  Page page("Filter", fmt::format("{}: {} model, {}, with {}", options.data.filename().string(),
                                  to_string(*options.model), method, backend));
  series::add_report(page, run);
  results.publish(std::move(page), text_of(run, method));
}

}  // namespace

Command filter_command() { return {"filter", "Run a built-in model over a CSV, with any Bayes filter.", filter}; }

}  // namespace myriad
