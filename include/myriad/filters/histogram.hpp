#pragma once
#include <cstddef>
#include <deque>
#include <functional>
#include <vector>

#include "myriad/filters/gaussian.hpp"

namespace myriad {

/// Equal cells between two edges.
struct GridAxis {
  double low = 0, high = 0;
  std::size_t cells = 0;

  double width() const { return (high - low) / cells; }
  double centre(std::size_t cell) const { return low + (cell + 0.5) * width(); }
};

struct GridSettings {
  /// One for each field of the state. If there are none, the grid covers the start, and refuses to lose mass.
  std::vector<GridAxis> axes;
};

namespace filters {

/// A belief as a probability for each cell of a grid.
class Histogram {
 public:
  /// Gives the Gaussian into which a state moves.
  using Move = std::function<void(const Eigen::VectorXd& from, Gaussian& to)>;

  /// `usual_move`, if there is one, tells how long a step would take.
  Histogram(const Start& start, const GridSettings& settings, Wrap wrap, const Move& usual_move);

  void predict(const Move& move);
  /// Returns whether any cell explains the measurement. If none does, the belief stays.
  bool update(const std::function<double(const Eigen::VectorXd&)>& log_likelihood);

  const std::vector<GridAxis>& axes() const { return axes_; }
  const Eigen::ArrayXd& mass() const { return mass_; }
  double log_evidence() const { return log_evidence_; }
  double lost() const { return 1 - kept_; }
  Gaussian moments() const { return moments(mass_); }

  void remember(std::size_t lag);
  std::size_t remembered() const { return history_.size(); }
  /// The last `steps` + 1 states given all readings, oldest first.
  std::vector<Gaussian> smooth(std::size_t steps) const;

 private:
  struct Past {
    Move move;
    Eigen::ArrayXd before, after;
  };

  Eigen::VectorXd centre(Eigen::Index cell) const;
  Gaussian moments(const Eigen::ArrayXd& mass) const;
  void check_work(const Move& move, const Eigen::VectorXd& from) const;
  /// Takes as the belief what a start or a move has left on the grid.
  void keep(const Eigen::ArrayXd& mass);

  Wrap wrap_;
  std::vector<GridAxis> axes_;
  bool may_lose_;
  Eigen::ArrayXd mass_;
  double log_evidence_ = 0, kept_ = 1;
  std::size_t lag_ = 0;
  std::deque<Past> history_;
};

}  // namespace filters
}  // namespace myriad
