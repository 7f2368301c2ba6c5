#include <fmt/core.h>

#include <algorithm>

#include "myriad/contour_tracker.hpp"
#include "myriad/learning.hpp"

namespace myriad {

contour::Dynamics learn_dynamics(std::span<const ContourEstimate> track) {
  constexpr std::size_t least_frames = 10;
  contour::Dynamics dynamics{};
  for (int field = 0; field < contour::shape_size; ++field) {
    const auto value = [&](std::size_t frame) -> double {
      return bytes_as<std::array<float, contour::shape_size>>(track[frame].shape)[field];
    };
    // No place or angle is favoured, so that what is learnt suits another clip.
    const int terms = field < 3 ? 1 : 2;
    // The next velocity stands as a reading of the state, since those, unlike moves, may have gaps between them.
    std::vector<Eigen::VectorXd> states;
    std::vector<SeriesStep> next_velocities;
    for (std::size_t frame = 0, run = 0; frame < track.size(); ++frame) {
      run = track[frame].status == Status::tracking ? run + 1 : 0;
      if (run < 3) continue;
      states.emplace_back(Eigen::Vector2d(value(frame - 1) - value(frame - 2), -value(frame - 1)).head(terms));
      next_velocities.push_back({.measurement = Eigen::VectorXd::Constant(1, value(frame) - value(frame - 1))});
    }
    if (states.size() < least_frames) {
      throw InputError(
          fmt::format("only {} frames are tracked straight after two others; give a track with at least {}",
                      states.size(), least_frames));
    }
    const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(terms, terms);
    const LinearSystem guess{.start_mean = Eigen::VectorXd::Zero(terms),
                             .start_covariance = identity,
                             .transition = identity,
                             .process_noise = identity,
                             .sensor = Eigen::MatrixXd::Zero(1, terms),
                             .reading_noise = Eigen::MatrixXd::Ones(1, 1)};
    const LinearSystem learnt =
        learn_from_states(guess, {.sensor = true, .reading_noise = true}, next_velocities, states);
    // The bounds keep the motion stable, and the cloud alive after a track in which nothing happened.
    dynamics[field] = {std::clamp<float>(learnt.sensor(0, 0), -0.5F, 1),
                       terms == 1 ? 0 : std::clamp<float>(learnt.sensor(0, 1), 0, 0.9F),
                       std::max<float>(std::sqrt(learnt.reading_noise(0, 0)), field < 2 ? 0.5F : 0.01F)};
  }
  return dynamics;
}

}  // namespace myriad
