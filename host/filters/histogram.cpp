#include "myriad/filters/histogram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "myriad/backend.hpp"

namespace myriad::filters {
namespace {

using Eigen::ArrayXd, Eigen::Index, Eigen::VectorXd;
using Axes = std::vector<GridAxis>;

constexpr double turn = 2 * std::numbers::pi;
constexpr double reach = 8;            // In standard deviations: the density has fallen to 1e-14 of its peak.
constexpr double narrow = 0.7;         // In cells. Densities of a smaller sd would miss the mean and the variance.
constexpr double negligible = 1e-200;  // Less mass is dropped, before it turns into slow subnormal numbers.
constexpr double most_cells = 1 << 24;
constexpr double most_work = 1e10;  // Pairs of cells in one move: some seconds.

bool is_whole_turn(const Wrap& wrap, Index size, Index field, double span) {
  VectorXd x = VectorXd::Unit(size, field) * span;
  wrap(x);
  return std::abs(x[field]) < 1e-4 * span;
}

Axes axes_around(const Start& start, const Wrap& wrap) {
  const Index size = start.mean.size();
  if (size > 3) throw InputError("axes are needed for a state of more than three fields");
  const double cells = std::min(std::round(std::pow(1e4, 1.0 / size)), 1000.0);
  Axes axes;
  for (Index d = 0; d < size; ++d) {
    const bool is_angle = is_whole_turn(wrap, size, d, turn);
    const double spread = start.uniform_width[d] / 2 + std::max(6.0, cells / 50) * std::sqrt(start.covariance(d, d));
    const double middle = is_angle ? 0 : start.mean[d], half = is_angle ? turn / 2 : spread;
    if (half == 0)
      throw InputError(fmt::format("axes are needed, as field {} starts with no spread to size one by", d + 1));
    axes.push_back({middle - half, middle + half, static_cast<std::size_t>(cells)});
  }
  return axes;
}

Index count_cells(const Axes& axes, std::size_t size) {
  if (axes.size() != size) {
    throw InputError(fmt::format("axes has {} entries; give one for each of the state's {} fields", axes.size(), size));
  }
  double cells = 1;
  for (const GridAxis& axis : axes) {
    if (axis.cells == 0 || !std::isnormal(axis.width()) || axis.width() < 0) {
      throw InputError(fmt::format("axes has one from {} to {} in {} cells; give low below high, and at least one cell",
                                   axis.low, axis.high, axis.cells));
    }
    cells *= axis.cells;
  }
  if (cells > most_cells) {
    throw OutOfMemory(
        fmt::format("axes make {:.0f} cells, and a grid may hold {:.0f} in memory; use fewer, or the particle filter",
                    cells, most_cells));
  }
  return cells;
}

void require_arrays(std::size_t arrays, Index cells) {
  require_memory(device_for(Backend::cpu), arrays * cells * sizeof(double), fmt::format("axes: {} cells", cells));
}

/// Calls `visit(cell, centre)` for each cell that has mass.
void for_each_cell(const Axes& axes, const ArrayXd& mass, const auto& visit) {
  const Index size = axes.size();
  std::vector<std::size_t> place(size);
  VectorXd centre(size);
  for (Index d = 0; d < size; ++d) centre[d] = axes[d].centre(0);
  for (Index cell = 0; cell < mass.size(); ++cell) {
    if (mass[cell] > 0) visit(cell, centre);
    for (Index d = size - 1; d >= 0; --d) {
      if (++place[d] == axes[d].cells) place[d] = 0;
      centre[d] = axes[d].centre(place[d]);
      if (place[d] != 0) break;
    }
  }
}

/// The shares of one axis's cells in a distribution. On an endless axis they would sum to 1. Lengths are in cells,
/// from the first one's centre.
struct Shares {
  Index cells;
  bool is_circle;
  Index first = 0, count = 0;  ///< On a circle, they may run past its ends.
  ArrayXd values{};
  double variance = 0;                           ///< Of the shares, which narrow noise cannot bring down to its own.
  std::pair<double, double> made_for{NAN, NAN};  ///< Uncorrelated noise asks for the same again and again.

  void set_normal(double mean, double wanted_variance) {
    if (made_for == std::pair(mean, wanted_variance)) return;
    made_for = {mean, wanted_variance};
    variance = std::max(wanted_variance, 0.0);
    double sd = std::sqrt(variance);
    if (is_circle && sd > cells) sd = cells, variance = HUGE_VAL;  // It is even already, and tells nothing.
    const double nearest = std::round(mean), half = sd < narrow ? 1 : std::ceil(reach * sd);
    cover(nearest - half, nearest + half);
    if (sd < narrow) {
      // Three cells have the right mean, and the nearest variance that they can.
      const double offset = mean - nearest, moment = std::max(variance + offset * offset, std::abs(offset));
      variance = moment - offset * offset;
      for (Index k = 0; k < count; ++k) {
        const double side = first + k - nearest;
        values[k] = side == 0 ? 1 - moment : (moment + side * offset) / 2;
      }
      return;
    }
    // The densities' sum over all whole numbers, by Poisson's formula.
    const double ripple = sd < 2 ? 2 * std::exp(-turn * turn * sd * sd / 2) * std::cos(turn * mean) : 0;
    const double sum = sd * std::sqrt(turn) * (1 + ripple), curve = -0.5 / (sd * sd);
    // The ratio of a density to the fourth before it changes by a constant factor, so few need an exponential.
    const Eigen::Array4d x = Eigen::Array4d(0, 1, 2, 3) + (first - mean);
    Eigen::Array4d density = (curve * x.square()).exp() / sum, ratio = (curve * (8 * x + 16)).exp();
    const double factor = std::exp(32 * curve);
    double* const out = values.data();
    for (Index k = 0, end = count; k < end; k += 4) {
      Eigen::Array4d::Map(out + k) = density;
      density *= ratio;
      ratio *= factor;
    }
  }

  void set_uniform(double mean, double width) {
    const double low = mean - width / 2, high = mean + width / 2;
    cover(std::round(low), std::round(high));
    for (Index k = 0; k < count; ++k) {
      values[k] = (std::min(high, first + k + 0.5) - std::max(low, first + k - 0.5)) / width;
    }
  }

  Index cell(Index k) const { return is_circle ? ((first + k) % cells + cells) % cells : first + k; }

 private:
  void cover(double low, double high) {
    const double margin = is_circle ? 64.0 * cells : 0;
    first = std::clamp(low, -margin, cells + margin);
    count = std::max<Index>(0, std::clamp(high, -margin - 1, cells + margin - 1) - first + 1);
    if (values.size() < count + 4) values.resize(count + 4);
  }
};

/// Spreads a Gaussian over a grid, one axis at a time, each given the cell on those before it.
class Spreader {
 public:
  Spreader(const Axes& axes, const Wrap& wrap, VectorXd uniform_width = {})
      : axes_(axes), wrap_(wrap), size_(axes.size()), uniform_width_(std::move(uniform_width)) {
    for (Index d = 0; d < size_; ++d) {
      shares_.push_back({static_cast<Index>(axes[d].cells), is_whole_turn(wrap, size_, d, axes[d].high - axes[d].low)});
    }
    given_.assign(size_, {VectorXd::Zero(size_), Eigen::MatrixXd::Zero(size_, size_)});
  }

  /// Calls `visit(cell, scale, shares)` for each run of cells, which get `scale * shares` of the mass.
  void spread(const Gaussian& target, const auto& visit) {
    if (!std::isfinite(target.mean.sum() + target.covariance.sum())) return;
    // An angle is taken on the turn that the grid covers.
    VectorXd& mean = given_[0].mean;
    for (Index d = 0; d < size_; ++d) mean[d] = target.mean[d] - (axes_[d].low + axes_[d].high) / 2;
    wrap_(mean);
    for (Index d = 0; d < size_; ++d) {
      mean[d] = mean[d] / axes_[d].width() + (axes_[d].cells - 1) / 2.0;
      for (Index e = 0; e < size_; ++e) {
        given_[0].covariance(d, e) = target.covariance(d, e) / (axes_[d].width() * axes_[e].width());
      }
    }
    descend(0, 0, 1, visit);
  }

  void add(const Gaussian& target, double mass, ArrayXd& to) {
    spread(target,
           [&](Index cell, double scale, const auto& run) { to.segment(cell, run.size()) += mass * scale * run; });
  }

 private:
  void descend(Index d, Index row, double scale, const auto& visit) {
    const auto& [mean, covariance] = given_[d];
    Shares& shares = shares_[d];
    if (d < uniform_width_.size() && uniform_width_[d] > 0) {
      shares.set_uniform(mean[d], uniform_width_[d] / axes_[d].width());
    } else {
      shares.set_normal(mean[d], covariance(d, d));
    }
    if (d + 1 == size_) {
      for (Index k = 0, length = 0; k < shares.count; k += length) {
        length = std::min(shares.count - k, shares.cells - shares.cell(k));
        visit(row * shares.cells + shares.cell(k), scale, shares.values.segment(k, length));
      }
      return;
    }
    Gaussian& rest = given_[d + 1];
    const double precision = shares.variance > 0 ? 1 / shares.variance : 0;
    rest.covariance = covariance - precision * covariance.col(d).lazyProduct(covariance.row(d));
    for (Index k = 0; k < shares.count; ++k) {
      if (shares.values[k] == 0) continue;
      const double pull = precision * (shares.first + k - mean[d]);
      for (Index e = d + 1; e < size_; ++e) rest.mean[e] = mean[e] + pull * covariance(e, d);
      descend(d + 1, row * shares.cells + shares.cell(k), scale * shares.values[k], visit);
    }
  }

  const Axes& axes_;
  const Wrap& wrap_;
  Index size_;
  VectorXd uniform_width_;
  std::vector<Shares> shares_;
  std::vector<Gaussian> given_;  ///< For each axis, in cells: what is left to spread over it and those after it.
};

Index heaviest(const ArrayXd& mass) { return std::max_element(mass.begin(), mass.end()) - mass.begin(); }

void normalize(ArrayXd& mass) {
  const double sum = mass.sum();
  mass = (mass > negligible * sum).select(mass / sum, 0);
}

}  // namespace

Histogram::Histogram(const Start& start, const GridSettings& settings, Wrap wrap, const Move& usual_move)
    : wrap_(std::move(wrap)),
      axes_(settings.axes.empty() ? axes_around(start, wrap_) : settings.axes),
      may_lose_(!settings.axes.empty()) {
  const Index cells = count_cells(axes_, start.mean.size());
  require_arrays(3, cells);
  if (usual_move) check_work(usual_move, start.mean);
  ArrayXd mass = ArrayXd::Zero(cells);
  Spreader(axes_, wrap_, start.uniform_width).add(start, 1, mass);
  keep(mass);
}

void Histogram::check_work(const Move& move, const VectorXd& from) const {
  Gaussian to;
  move(from, to);
  double work = 1;
  for (std::size_t d = 0; d < axes_.size(); ++d) {
    const double cells = axes_[d].cells;
    work *= cells * std::min(cells, 3 + 2 * reach * std::sqrt(to.covariance(d, d)) / axes_[d].width());
  }
  if (work <= most_work) return;
  throw InputError(fmt::format(
      "axes are too fine for the move's noise: a step would join {:.1e} pairs of cells, and the limit is {:.0e}; use "
      "fewer cells",
      work, most_work));
}

void Histogram::keep(const ArrayXd& mass) {
  const double kept = std::min(mass.sum(), 1.0);
  if (!(kept > negligible)) {
    throw InputError("axes hold none of the belief: it lies beyond them, or the move is not finite; widen them");
  }
  if (!may_lose_ && kept < 0.999) {
    throw InputError(fmt::format("axes are needed, as {:.1f}% of the belief has left the grid that covers the start",
                                 100 * (1 - kept)));
  }
  mass_ = mass;
  normalize(mass_);
  kept_ *= kept;
  log_evidence_ += std::log(kept);
}

void Histogram::predict(const Move& move) {
  check_work(move, centre(heaviest(mass_)));
  if (history_.size() < lag_) require_arrays(5, mass_.size());
  ArrayXd after = ArrayXd::Zero(mass_.size());
  Spreader spreader(axes_, wrap_);
  Gaussian to;
  for_each_cell(axes_, mass_, [&](Index cell, const VectorXd& from) {
    move(from, to);
    spreader.add(to, mass_[cell], after);
  });
  ArrayXd before = lag_ > 0 ? mass_ : ArrayXd();
  keep(after);
  history_.push_back({move, std::move(before), std::move(after)});
  remember(lag_);
}

bool Histogram::update(const std::function<double(const VectorXd&)>& log_likelihood) {
  ArrayXd weights = ArrayXd::Constant(mass_.size(), -HUGE_VAL);
  for_each_cell(axes_, mass_, [&](Index cell, const VectorXd& at) {
    if (const double value = log_likelihood(at); std::isfinite(value)) weights[cell] = value;
  });
  const double peak = weights.maxCoeff();
  log_evidence_ += peak;
  if (std::isinf(peak)) return false;
  for (Index cell = 0; cell < mass_.size(); ++cell) mass_[cell] *= std::exp(weights[cell] - peak);
  log_evidence_ += std::log(mass_.sum());
  normalize(mass_);
  return true;
}

VectorXd Histogram::centre(Index cell) const {
  VectorXd point(axes_.size());
  for (Index d = point.size() - 1; d >= 0; --d) {
    point[d] = axes_[d].centre(cell % axes_[d].cells);
    cell /= axes_[d].cells;
  }
  return point;
}

// About the heaviest cell, so that angles average rightly.
Gaussian Histogram::moments(const ArrayXd& mass) const {
  const VectorXd origin = centre(heaviest(mass));
  const Index size = origin.size();
  VectorXd offset(size), mean = VectorXd::Zero(size);
  Eigen::MatrixXd squares = Eigen::MatrixXd::Zero(size, size);
  for_each_cell(axes_, mass, [&](Index cell, const VectorXd& at) {
    offset = at - origin;
    wrap_(offset);
    for (Index d = 0; d < size; ++d) {
      mean[d] += mass[cell] * offset[d];
      for (Index e = 0; e < size; ++e) squares(e, d) += mass[cell] * (offset[d] * offset[e]);
    }
  });
  Gaussian result{origin + mean, squares - mean.lazyProduct(mean.transpose())};
  wrap_(result.mean);
  return result;
}

void Histogram::remember(std::size_t lag) {
  lag_ = lag;
  while (history_.size() > lag) history_.pop_front();
}

std::vector<Gaussian> Histogram::smooth(std::size_t steps) const {
  check_remembered(steps, history_.size());
  std::vector<Gaussian> path{moments()};
  ArrayXd mass = mass_;
  Spreader spreader(axes_, wrap_);
  Gaussian to;
  for (auto past = history_.rbegin(); path.size() <= steps; ++past) {
    const ArrayXd hindsight = (mass > 0).select(mass / past->after, 0);
    mass.setZero();
    for_each_cell(axes_, past->before, [&](Index cell, const VectorXd& from) {
      past->move(from, to);
      spreader.spread(to, [&](Index first, double scale, const auto& run) {
        mass[cell] += past->before[cell] * scale * (hindsight.segment(first, run.size()) * run).sum();
      });
    });
    normalize(mass);
    path.push_back(moments(mass));
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace myriad::filters
