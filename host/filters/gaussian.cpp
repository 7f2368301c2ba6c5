#include "myriad/filters/gaussian.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>
#include <string>

namespace myriad::filters {
namespace {

using Eigen::Index, Eigen::MatrixXd, Eigen::VectorXd;
using Qr = Eigen::ColPivHouseholderQR<MatrixXd>;

// One place for each product, so that it is compiled once.
MatrixXd times(const MatrixXd& a, const MatrixXd& b) { return a * b; }
MatrixXd times_transpose(const MatrixXd& a, const MatrixXd& b) { return a * b.transpose(); }
MatrixXd outer(const MatrixXd& a) { return times_transpose(a, a); }
MatrixXd carried(const MatrixXd& map, const MatrixXd& covariance) {
  const MatrixXd result = times_transpose(times(map, covariance), map);
  return (result + result.transpose()) / 2;
}

/// A covariance as its standard deviations and the eigenvectors of its correlations.
struct Spectrum {
  explicit Spectrum(const MatrixXd& covariance)
      : sd(covariance.diagonal().cwiseMax(0).cwiseSqrt()), inverse_sd((sd.array() > 0).select(sd.cwiseInverse(), 0)) {
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(
        MatrixXd(inverse_sd.asDiagonal() * covariance * inverse_sd.asDiagonal()));
    vectors = solver.eigenvectors();
    const double rounding = 4e-15 * sd.size();
    roots = (solver.eigenvalues().array() > rounding).select(solver.eigenvalues().cwiseAbs().cwiseSqrt(), 0);
  }

  /// A W for which W' W is the inverse.
  MatrixXd whitening() const {
    const VectorXd inverse_roots = (roots.array() > 0).select(roots.cwiseInverse(), 0);
    return inverse_roots.asDiagonal() * vectors.transpose() * inverse_sd.asDiagonal();
  }

  VectorXd sd, inverse_sd, roots;
  MatrixXd vectors;
};

/// The pseudo-inverse of a matrix whose rows are independent.
MatrixXd right_inverse(const MatrixXd& rows) {
  if (rows.rows() == 0) return MatrixXd::Zero(rows.cols(), 0);
  const VectorXd scale = rows.rowwise().norm().cwiseInverse();
  const Qr qr(MatrixXd(rows.transpose() * scale.asDiagonal()));
  const MatrixXd identity = MatrixXd::Identity(rows.cols(), rows.cols()), solution = qr.solve(identity);
  return solution.transpose() * scale.asDiagonal();
}

/// An orthonormal basis, whose first `rank` vectors span a matrix's columns.
struct Basis {
  explicit Basis(const MatrixXd& columns) {
    const Qr qr(columns);
    vectors = qr.householderQ();
    pivots = qr.matrixQR().diagonal().cwiseAbs();
  }
  Index rank(double scale) const { return (pivots.array() > 1e-12 * scale).count(); }

  MatrixXd vectors;
  VectorXd pivots;
};

/// Whether a root of information says anything along `direction`, which is nearest to `weights` of its rows.
bool is_known(const MatrixXd& root, const VectorXd& direction, const MatrixXd& weights) {
  return root.rows() == root.cols() || (direction - times(root.transpose(), weights)).norm() <= 1e-9 * direction.norm();
}

}  // namespace

bool is_definite(const MatrixXd& covariance) { return Spectrum(covariance).roots.minCoeff() > 0; }

MatrixXd square_root(const MatrixXd& covariance) {
  const Spectrum spectrum(covariance);
  return spectrum.sd.asDiagonal() * spectrum.vectors * spectrum.roots.asDiagonal();
}

MatrixXd inverse_of(const MatrixXd& covariance) { return outer(Spectrum(covariance).whitening().transpose()); }

// One factor at a time: the inverse itself would lose the digits of the wide directions.
MatrixXd divide(const MatrixXd& matrix, const MatrixXd& covariance) {
  // Cholesky's factors are far quicker, and as good unless some field nearly follows from the others.
  if (const Eigen::LLT<MatrixXd> factors(covariance);
      factors.info() == Eigen::Success &&
      (factors.matrixLLT().diagonal().array().square() > 1e-4 * covariance.diagonal().array()).all()) {
    return factors.solve(matrix.transpose()).transpose();
  }
  const MatrixXd whitening = Spectrum(covariance).whitening();
  return times(times_transpose(matrix, whitening), whitening);
}

BackLink link_back(const Gaussian& belief, const VectorXd& predicted, const MatrixXd& slope, const MatrixXd& noise) {
  const MatrixXd cross = times_transpose(belief.covariance, slope);
  const MatrixXd gain = divide(cross, times(slope, cross) + noise);
  const MatrixXd rest = MatrixXd::Identity(slope.rows(), slope.rows()) - times(gain, slope);
  return {{belief.mean, carried(rest, belief.covariance) + carried(gain, noise)}, predicted, gain};
}

void check_remembered(std::size_t steps_back, std::size_t remembered) {
  if (steps_back <= remembered) return;
  throw InputError("cannot look " + std::to_string(steps_back) + " steps back, as the filter remembers " +
                   std::to_string(remembered) + "; call remember(lag) before those steps");
}

std::vector<Gaussian> smooth(const std::deque<BackLink>& links, const Gaussian& last, std::size_t steps,
                             const Wrap& wrap) {
  check_remembered(steps, links.size());
  std::vector<Gaussian> path{last};
  MatrixXd rounding = MatrixXd::Zero(last.mean.size(), last.mean.size());
  for (auto link = links.rbegin(); path.size() <= steps; ++link) {
    VectorXd surprise = path.back().mean - link->predicted;
    wrap(surprise);
    Gaussian earlier{link->mean + times(link->gain, surprise),
                     link->covariance + carried(link->gain, path.back().covariance)};
    if (!earlier.covariance.allFinite()) {
      throw InputError("the readings leave part of the state unknown, so it cannot be smoothed; give a proper start");
    }
    // Going back through a decay that has no noise magnifies the covariance's rounding without bound.
    rounding.diagonal() += 1e-16 * path.back().covariance.diagonal();
    rounding = carried(link->gain, rounding);
    if ((rounding.diagonal().array() > 1e-3 * earlier.covariance.diagonal().array().abs()).any()) {
      throw InputError(
          "part of the state decays without noise, so it cannot be smoothed so far back; add process noise");
    }
    wrap(earlier.mean);
    path.push_back(std::move(earlier));
  }
  std::ranges::reverse(path);
  return path;
}

InformationForm::InformationForm(const Gaussian& start, bool diffuse)
    : mean(start.mean), root_(0, mean.size()), units_(VectorXd::Ones(mean.size())) {
  if (diffuse) return;
  if (!is_definite(start.covariance)) {
    throw InputError("the start's covariance is singular, which is infinite information; use the Kalman filter");
  }
  set_root(Spectrum(start.covariance).whitening());
}

void InformationForm::set_root(const MatrixXd& root) {
  if (root.rows() < root.cols()) {
    root_ = root;
    return;
  }
  const VectorXd scale = root.colwise().norm().cwiseInverse(), units = units_.cwiseProduct(scale);
  const MatrixXd scaled = root * scale.asDiagonal();
  if (!(units.minCoeff() > 1e-140 && Qr(scaled).matrixQR().diagonal().cwiseAbs().minCoeff() > 1e-10)) {
    throw InputError("part of the state has become exact, which is infinite information; use the Kalman filter");
  }
  root_ = scaled;
  units_ = units;
}

MatrixXd InformationForm::information() const { return outer(units_.cwiseInverse().asDiagonal() * root_.transpose()); }

MatrixXd InformationForm::covariance() const {
  const MatrixXd factor = right_inverse(root_);
  MatrixXd result = outer(units_.asDiagonal() * factor);
  for (Index d = 0; d < mean.size(); ++d) {
    if (!is_known(root_, VectorXd::Unit(mean.size(), d), factor.row(d).transpose())) result(d, d) = HUGE_VAL;
  }
  return result;
}

// The state and the noise's draws are rewritten as the next state and a remainder, which is then eliminated. So
// neither the slope nor the noise needs an inverse.
void InformationForm::predict(const VectorXd& predicted, const MatrixXd& slope, const MatrixXd& noise, BackLink* link) {
  const Index size = mean.size(), known = root_.rows();
  MatrixXd onward(size, 2 * size), joint_root = MatrixXd::Zero(known + size, 2 * size);
  const VectorXd per_unit = units_.cwiseInverse();
  onward << per_unit.asDiagonal() * slope * units_.asDiagonal(), per_unit.asDiagonal() * square_root(noise);
  joint_root.topLeftCorner(known, size) = root_;
  joint_root.bottomRightCorner(size, size).setIdentity();

  MatrixXd directions = onward.transpose();
  for (auto direction : directions.colwise()) direction.normalize();
  const Basis split(directions);
  if (split.rank(1) < size) {
    throw InputError("the move fixes part of the state exactly, which is infinite information; use the Kalman filter");
  }
  const MatrixXd from_next = right_inverse(onward), from_rest = split.vectors.rightCols(size);
  const MatrixXd on_next = times(joint_root, from_next), on_rest = times(joint_root, from_rest);

  const Basis rest(on_rest);
  const Index eliminated = std::max(known, rest.rank(joint_root.norm()));
  if (link && eliminated == size) {
    const MatrixXd factor = times(from_rest.topRows(size), right_inverse(on_rest.transpose()).transpose());
    const MatrixXd gain = from_next.topRows(size) - times(factor, on_next);
    *link = {
        {mean, outer(units_.asDiagonal() * factor)}, predicted, units_.asDiagonal() * gain * per_unit.asDiagonal()};
  } else if (link) {  // The move has erased something that was never known.
    *link = {{mean, MatrixXd::Constant(size, size, HUGE_VAL)}, predicted, MatrixXd::Zero(size, size)};
  }
  set_root(times(rest.vectors.rightCols(known + size - eliminated).transpose(), on_next));
  mean = predicted;
}

double InformationForm::update(double miss, const VectorXd& slope, double variance) {
  if (variance <= 0) throw InputError("a reading has no noise, which is infinite information; use the Kalman filter");
  const Index known = root_.rows();
  const double sd = std::sqrt(variance);
  const VectorXd direction = slope.cwiseProduct(units_);
  const MatrixXd factor = right_inverse(root_), weights = times(factor.transpose(), direction);
  MatrixXd stacked(known + 1, mean.size());
  stacked.topRows(known) = root_;
  stacked.row(known) = direction.transpose() / sd;

  if (!is_known(root_, direction, weights)) {
    set_root(stacked);
    mean += units_.cwiseProduct(right_inverse(root_).col(known)) * (miss / sd);
    return 0;
  }
  const double total = weights.squaredNorm() + variance;
  mean += units_.cwiseProduct(times(factor, weights)) * (miss / total);
  const Qr qr(stacked);
  const MatrixXd triangle = qr.matrixQR().topRows(known).triangularView<Eigen::Upper>();
  set_root(triangle * qr.colsPermutation().transpose());
  return log_density_of(miss, total);
}

}  // namespace myriad::filters
