#pragma once
#include "body/annealer.hpp"

namespace myriad::body {

/// One account of where the body is and how it moves.
struct Track {
  Pose pose;
  double time = 0;
  Fields velocity = Fields::Zero();  ///< Per second.
  int age = 0;                       ///< The frames that have told of the body's proportions.

  /// Time may run backward.
  Pose predicted(const Anatomy& anatomy, double then) const;

  /// Fits the annealer's frame, which was taken at `now`, from the prediction.
  void follow(Annealer& annealer, double now, int layers, bool keeps_cloud = false);
};

}  // namespace myriad::body
