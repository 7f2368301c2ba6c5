#include "myriad/models/volatility.hpp"

#include <fmt/core.h>

#include "formats/text.hpp"
#include "series/adapted.hpp"
#include "series/built_in.hpp"
#include "series/matrices.hpp"

namespace myriad::series {
namespace {

using Eigen::VectorXd;

struct Returns {
  static NoControl control(const VectorXd& /*values*/) { return {}; }
  static float measurement(const VectorXd& values) { return static_cast<float>(values[0]); }
};

class Volatility final : public BuiltIn {
 public:
  explicit Volatility(const Options& valid) : BuiltIn(valid) {
    if (options.method != Method::particle && options.method != Method::grid)
      refuse_method("the volatility model, whose reading is no mean with Gaussian noise", "particle or grid");
    fields = {"log_variance"};
    reading_count = 1;
  }

  Titles titles() const override {
    check_count("columns.readings", options.columns.readings.size(), 1, "series of prices or returns");
    check_count("columns.controls", options.columns.controls.size(), 0, "control of the volatility model");
    return {columns_named(options.columns.readings, "columns.readings")};
  }

  /// The first price has no return. A missing one leaves two returns missing.
  bool convert(VectorXd& readings) override {
    double& value = readings[0];
    if (options.volatility.from_prices) {
      if (value <= 0) {
        const NameList& titles = options.columns.readings;
        throw InputError(
            fmt::format("{} is {}, and a price must be above 0; for returns, set volatility.input to returns",
                        titles.empty() ? "the reading" : excerpt(titles[0]), value));
      }
      const double log_price = std::log(value);
      const std::optional<double> before = std::exchange(log_price_, log_price);
      if (!before) return false;
      value = log_price - *before;
    }
    value *= options.volatility.scale;
    return true;
  }

  void prepare(Run& run, const Progress& /*progress*/) override {
    if (!options.volatility.from_prices) return;
    Steps& steps = run.steps;
    if (steps.size() == 1)
      throw InputError({steps.table.file}, "has one price, and a return takes two; give more rows");
    steps.drop_first();
    steps.reading_titles[0].insert(0, "return of ");
  }

  std::optional<std::string_view> doubt(const VectorXd& readings) override {
    constexpr int too_many = 30;
    has_fallen_ = has_fallen_ || readings[0] <= 0;
    if (has_fallen_ || std::isnan(readings[0]) || ++rises_ != too_many) return {};
    return "every return is above 0 so far; if they are prices, set volatility.input to prices";
  }

  GridLayout grid_layout(const Steps* /*steps*/) const override {
    const auto& given = options.volatility;
    const auto one = [](double value) { return VectorXd::Constant(1, value); };
    const double reach = 10 * given.sigma / std::sqrt(1 - square(given.rho));
    return {one(given.mu - reach), one(given.mu + reach), one(given.sigma / 3)};
  }

  std::unique_ptr<AnyFilter> start(const GridSettings& grid) const override {
    const auto& given = options.volatility;
    const StochasticVolatility model{static_cast<float>(given.mu), static_cast<float>(given.rho),
                                     static_cast<float>(given.sigma)};
    if (options.method == Method::grid) return adapted<GridFilter>(Returns{}, model, grid);
    return adapted<ParticleFilter>(Returns{}, model, options.engine);
  }

 private:
  std::optional<double> log_price_;
  int rises_ = 0;
  bool has_fallen_ = false;
};

}  // namespace

std::shared_ptr<BuiltIn> volatility_model(const Options& options) { return std::make_shared<Volatility>(options); }

}  // namespace myriad::series
