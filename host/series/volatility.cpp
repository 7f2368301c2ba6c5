#include "myriad/models/volatility.hpp"

#include <fmt/core.h>

#include "formats/text.hpp"
#include "series/matrices.hpp"
#include "series/runner.hpp"

namespace myriad::series {
namespace {

/// The first row has no return, and goes. A missing price leaves two returns missing.
void turn_prices_to_returns(Steps& steps) {
  Columns& table = steps.table;
  for (Eigen::Index row = 0; row < steps.size(); ++row) {
    if (table.values(row, 0) <= 0) {
      throw InputError(table.place(row), fmt::format("{} is {}, and a price must be above 0; for returns, set "
                                                     "volatility.input to returns",
                                                     excerpt(steps.reading_titles[0]), table.values(row, 0)));
    }
  }
  const Eigen::Index count = steps.size() - 1;
  if (count == 0) throw InputError({table.file}, "has one price, and a return takes two; give more rows");
  const Eigen::ArrayXd logs = table.values.col(0).array().log();
  table.values = (logs.tail(count) - logs.head(count)).matrix();
  table.labels.erase(table.labels.begin());
  table.lines.erase(table.lines.begin());
  steps.reading_titles[0].insert(0, "return of ");
}

struct Returns {
  const Steps& steps;

  static NoControl control(Eigen::Index /*row*/) { return {}; }
  float measurement(Eigen::Index row) const { return steps.readings()(row, 0); }
};

}  // namespace

Run run_volatility(const Options& options, const Progress& progress) {
  if (options.method != Method::particle && options.method != Method::grid)
    refuse_method(options, "the volatility model, whose reading is no mean with Gaussian noise", "particle or grid");
  check_count("columns.readings", options.columns.readings.size(), 1, "series of prices or returns");
  check_count("columns.controls", options.columns.controls.size(), 0, "control of the volatility model");

  const auto& given = options.volatility;
  Steps steps = read_steps(options, columns_named(options.columns.readings, "columns.readings"));
  if (given.from_prices) turn_prices_to_returns(steps);
  steps.table.values *= given.scale;
  if (steps.size() >= 30 && (steps.readings().array() > 0).all())
    steps.warnings.emplace_back("every return is above 0; if they are prices, set volatility.input to prices");

  Runner runner(options, progress, std::move(steps), {"log_variance"});
  const StochasticVolatility model{static_cast<float>(given.mu), static_cast<float>(given.rho),
                                   static_cast<float>(given.sigma)};
  const Returns returns{runner.run().steps};
  if (options.method == Method::particle) {
    runner.follow_with_particles(model, returns);
  } else {
    const auto one = [](double value) { return Eigen::VectorXd::Constant(1, value); };
    const double reach = 10 * given.sigma / std::sqrt(1 - square(given.rho));
    runner.follow_on_grid(model, {one(given.mu - reach), one(given.mu + reach), one(given.sigma / 3)}, returns);
  }
  return std::move(runner.run());
}

}  // namespace myriad::series
