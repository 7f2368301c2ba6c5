#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "series/built_in.hpp"

namespace myriad::series {

/// A built-in model under any method, a row at a time. The prior is for the first row; each later one has a move, and
/// then its readings.
class Filter {
 public:
  /// For rows that come one by one, to `step`. With `smooth`, it can look `lag` rows back.
  explicit Filter(const Options& options);
  /// For the rows of `steps`, to `take`. They must outlive it.
  Filter(std::shared_ptr<BuiltIn> model, const Steps* steps);

  /// Checks and converts a row, and takes it. NaN is a missing reading, and with none given, all are missing.
  const Belief& step(std::optional<Eigen::VectorXd> readings, const std::optional<Eigen::VectorXd>& control);
  /// Takes a row that has been checked and converted.
  void take(const Eigen::VectorXd& readings, const Eigen::VectorXd& control);

  const Belief& belief() const { return belief_; }
  /// The state so many rows ago, given all readings so far.
  Belief smoothed(Eigen::Index rows_back) const;
  /// Throws an InputError unless the method is `particle`.
  SharedCloud share() const;

  const NameList& fields() const { return model_->fields; }
  const std::vector<GridAxis>& axes() const { return grid_.axes; }
  const AnyFilter& inner() const { return *filter_; }

  const std::vector<std::string>& warnings() const { return warnings_; }
  /// Only the first row that earns a warning gets it.
  void warn_once(Eigen::Index row, std::string_view text);

 private:
  void lay_grid();
  Place place(Eigen::Index row) const;
  /// With the settings that may mend it.
  std::string explained(const InputError& error) const;
  Belief unpadded(Belief belief) const;
  void check_particles(Eigen::Index row);
  void check_grid(Eigen::Index row);

  std::shared_ptr<BuiltIn> model_;
  const Steps* steps_;
  GridLayout layout_;
  GridSettings grid_;
  std::unique_ptr<AnyFilter> filter_;
  Belief belief_{};
  Eigen::Index rows_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace myriad::series
