// What the Gaussian and grid filters are made of: local linear forms of a model, and the algebra on them.
#pragma once
#include <Eigen/Core>
#include <cmath>
#include <cstddef>
#include <deque>
#include <functional>
#include <limits>
#include <numbers>
#include <vector>

#include "myriad/error.hpp"

namespace myriad::filters {

template <int Rows>
using Vector = Eigen::Matrix<double, Rows, 1>;
template <int Rows, int Columns = Rows>
using Matrix = Eigen::Matrix<double, Rows, Columns>;

struct Gaussian {
  Eigen::VectorXd mean;
  Eigen::MatrixXd covariance;
};

/// The belief before the first step: a Gaussian, to which each field may add uniform noise of its own.
struct Start : Gaussian {
  Eigen::VectorXd uniform_width;
};

/// A move from near some state: the next is `mean + slope * offset + N(0, noise)`.
template <int D>
struct LocalMove {
  Vector<D> mean;
  Matrix<D> slope, noise;
};

/// Independent readings near some state. Reading k misses its expected value by `slopes.col(k) . offset` and noise.
template <int D, int Count>
struct LocalReadings {
  Vector<Count> misses;  ///< NaN where the reading is missing.
  Matrix<D, Count> slopes;
  Vector<Count> variances;
};

/// What a state was, given the next and the readings before it: N(mean + gain (next - predicted), covariance).
struct BackLink : Gaussian {
  Eigen::VectorXd predicted;
  Eigen::MatrixXd gain;
};

/// Brings the angles of a state, or of a difference of states, within half a turn of zero.
using Wrap = std::function<void(Eigen::VectorXd&)>;

inline constexpr std::size_t every_step = std::numeric_limits<std::size_t>::max();

inline double log_density_of(double miss, double variance) {
  return -0.5 * (miss * miss / variance + std::log(2 * std::numbers::pi * variance));
}

// These judge a symmetric matrix by its correlations, so the units of the fields do not matter.
bool is_definite(const Eigen::MatrixXd& covariance);
/// An F for which F F' is the covariance, less any negative part.
Eigen::MatrixXd square_root(const Eigen::MatrixXd& covariance);
/// `matrix` times the inverse of a covariance; of a singular one, the inverse of the part that varies.
Eigen::MatrixXd divide(const Eigen::MatrixXd& matrix, const Eigen::MatrixXd& covariance);
Eigen::MatrixXd inverse_of(const Eigen::MatrixXd& covariance);

BackLink link_back(const Gaussian& belief, const Eigen::VectorXd& predicted, const Eigen::MatrixXd& slope,
                   const Eigen::MatrixXd& noise);

/// Throws an InputError if a filter is asked to look further back than it remembers.
void check_remembered(std::size_t steps_back, std::size_t remembered);

/// The last `steps` + 1 states given all readings, oldest first (Rauch, Tung and Striebel 1965).
std::vector<Gaussian> smooth(const std::deque<BackLink>& links, const Gaussian& last, std::size_t steps,
                             const Wrap& wrap);

/// A Gaussian belief as its mean and covariance. A step allocates nothing.
template <int D>
class CovarianceForm {
 public:
  explicit CovarianceForm(const Gaussian& start)
      : mean(start.mean),
        covariance_(start.covariance),
        product_(covariance_),
        gain_(mean),
        cross_(mean),
        mend_(mean) {}

  Vector<D> mean;
  const Matrix<D>& covariance() const { return covariance_; }

  void predict(const LocalMove<D>& move, BackLink* link) {
    if (link) *link = link_back({mean, covariance_}, move.mean, move.slope, move.noise);
    mean = move.mean;
    product_.noalias() = move.slope * covariance_;
    covariance_.noalias() = product_ * move.slope.transpose();
    change_symmetrically([&](Eigen::Index i, Eigen::Index j) { return covariance_(i, j) + move.noise(i, j); });
  }

  /// Takes one reading, and returns its log density.
  double update(double miss, const Vector<D>& slope, double variance) {
    cross_.setZero();
    add_columns(cross_, slope, [&](Eigen::Index j) { return covariance_.col(j); });
    const double total = slope.dot(cross_) + variance;
    if (!(total > 0 && std::isfinite(total))) {
      throw InputError("a reading's predicted variance is zero or not finite; give the reading some noise");
    }
    gain_ = cross_ * (1 / total);
    mean += gain_ * miss;
    // Joseph's form, in two steps of rank one. The second mends what rounding does to the first under a vague prior.
    mend_ = -variance * gain_;
    add_columns(mend_, slope, [&](Eigen::Index j) { return covariance_.col(j) - cross_[j] * gain_; });
    change_symmetrically(
        [&](Eigen::Index i, Eigen::Index j) { return covariance_(i, j) - cross_[j] * gain_[i] - gain_[j] * mend_[i]; });
    return log_density_of(miss, total);
  }

 private:
  /// Most readings depend on few fields.
  static void add_columns(Vector<D>& sum, const Vector<D>& weights, auto column) {
    for (Eigen::Index j = 0; j < weights.size(); ++j) {
      if (weights[j] != 0) sum += weights[j] * column(j);
    }
  }

  void change_symmetrically(auto value_at) {
    for (Eigen::Index j = 0; j < mean.size(); ++j) {
      for (Eigen::Index i = j; i < mean.size(); ++i) covariance_(j, i) = covariance_(i, j) = value_at(i, j);
    }
  }

  Matrix<D> covariance_, product_;
  Vector<D> gain_, cross_, mend_;
};

/// A Gaussian belief as its mean and a square root of its information, which may say nothing in some directions.
class InformationForm {
 public:
  InformationForm(const Gaussian& start, bool diffuse);

  Eigen::VectorXd mean;
  /// A field of which nothing is known yet has an infinite variance.
  Eigen::MatrixXd covariance() const;
  Eigen::MatrixXd information() const;

  template <int D>
  void predict(const LocalMove<D>& move, BackLink* link) {
    predict(move.mean, move.slope, move.noise, link);
  }

  /// Takes one reading, and returns its log density; or 0 if the belief could not predict it.
  double update(double miss, const Eigen::VectorXd& slope, double variance);

 private:
  void predict(const Eigen::VectorXd& predicted, const Eigen::MatrixXd& slope, const Eigen::MatrixXd& noise,
               BackLink* link);

  void set_root(const Eigen::MatrixXd& root);

  /// `root_ ((x - mean) / units_)` is N(0, I). Its rows are independent: one for each known direction.
  Eigen::MatrixXd root_;
  Eigen::VectorXd units_;  ///< They keep the columns of `root_` alike in size, whatever the fields' own units.
};

}  // namespace myriad::filters
