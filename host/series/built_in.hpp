#pragma once
#include <memory>
#include <utility>

#include "myriad/filters/histogram.hpp"
#include "series/any_filter.hpp"
#include "series/run.hpp"

namespace myriad::series {

class Filter;

/// Each field's first and last cell centre, and the cells' width.
struct GridLayout {
  Eigen::VectorXd low, high, spacing;
  bool is_walled = false;  ///< The model itself keeps the state within these.
};

/// A built-in model, as its settings describe it. It serves one series.
class BuiltIn {
 public:
  explicit BuiltIn(Options valid) : options(std::move(valid)) {}
  virtual ~BuiltIn() = default;

  /// Which columns of a CSV it reads.
  virtual Titles titles() const = 0;

  /// Checks each row's readings in turn, and makes them those that the filter takes. False if the row is no step.
  virtual bool convert(Eigen::VectorXd& /*readings*/) { return true; }

  /// Sees a whole series, converted, before it is filtered. It may learn from it, and add to the results.
  virtual void prepare(Run& run, const Progress& progress) = 0;

  /// `steps` is null if they are not known beforehand.
  virtual GridLayout grid_layout(const Steps* steps) const = 0;

  /// The filter of `options.method`, at the prior.
  virtual std::unique_ptr<AnyFilter> start(const GridSettings& grid) const = 0;

  /// Sees each row as it is filtered, and returns a warning if the rows so far look wrong.
  virtual std::optional<std::string_view> doubt(const Eigen::VectorXd& /*readings*/) { return {}; }

  /// Follows each row of a whole series.
  virtual void look(const Filter& /*filter*/, Eigen::Index /*row*/, Run& /*run*/) const {}

  const Options options;
  NameList fields;
  Eigen::Index reading_count = 0, control_count = 0;
  std::vector<std::string> warnings;  ///< About the settings.

 protected:
  /// Throws an InputError that says that the method cannot take `what`, and names those that can.
  [[noreturn]] void refuse_method(std::string_view what, std::string_view others) const;
};

/// Whatever the method cannot take is an InputError that names it.
std::shared_ptr<BuiltIn> built_in(const Options& options);

std::shared_ptr<BuiltIn> linear_model(const Options& options);
std::shared_ptr<BuiltIn> volatility_model(const Options& options);
std::shared_ptr<BuiltIn> warehouse_model(const Options& options);

}  // namespace myriad::series
