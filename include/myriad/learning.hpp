// Maximum likelihood for the members of a LinearSystem. Link `myriad_filters`.
#pragma once
#include <Eigen/Core>
#include <functional>
#include <vector>

#include "myriad/linear_system.hpp"

namespace myriad {

/// One step of a series. The first is of the start itself: no move comes before it, and its control is not used.
struct SeriesStep {
  Eigen::VectorXd control{};      ///< Of the move that led here.
  Eigen::VectorXd measurement{};  ///< NaN where a reading is missing.
};

/// Which members of a `LinearSystem` to learn. The rest keep their values.
struct Unknowns {
  bool start_mean = false;
  bool transition = false, control = false, state_offset = false, process_noise = false;
  bool sensor = false, reading_offset = false, reading_noise = false;
};

/// Learns from a series whose states are known, one for each step: least squares.
LinearSystem learn_from_states(const LinearSystem& guess, const Unknowns& unknowns,
                               const std::vector<SeriesStep>& series, const std::vector<Eigen::VectorXd>& states);

struct LearningSettings {
  int rounds = 500;                           ///< At most.
  double tolerance = 1e-9;                    ///< It stops when a round changes the log evidence by less than this.
  bool diffuse = false;                       ///< Nothing is known of the start, as in `InformationSettings`.
  std::function<void()> after_round = [] {};  ///< May throw, to stop the learning.
};

struct LearntSystem {
  LinearSystem system;
  std::vector<double> log_evidence;  ///< Of the guess, and after each round.
  bool converged = false;
};

/// Learns from the measurements alone, by expectation maximization (Shumway and Stoffer 1982). It climbs to a local
/// peak of the evidence.
LearntSystem learn(const LinearSystem& guess, const Unknowns& unknowns, const std::vector<SeriesStep>& series,
                   const LearningSettings& settings = {});

}  // namespace myriad
