#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "body/anatomy.hpp"
#include "body/drawing.hpp"
#include "body/observer.hpp"
#include "body/weights.hpp"

namespace myriad::body {

/// An observation for each camera; an empty one leaves its camera out.
using Observations = std::vector<Observation>;

/// Which poses are about to be scored. The fewer they can be, the less needs to be tried against each of them.
struct Focus {
  float margin = 0;                     ///< How far, in pixels, their parts stray from those of the pose in hand.
  const Anatomy::Limb* limb = nullptr;  ///< If set, nothing but this limb moves.
  enum { roughly, closely, to_compare } use = closely;  ///< A rough fit does without edges.
  int thinning = 1, phase = 0;                          ///< Takes every so many of the points.
};

/// What holds a pose where the images do not: a spring on each field.
struct Springs {
  Fields target, pull;

  /// Two springs on a field act as one.
  Springs operator+(const Springs& other) const {
    const Fields sum = pull + other.pull;
    return {(pull * target + other.pull * other.target) / sum.max(1e-9F), sum};
  }
};

/// A liking for ordinary proportions and for joints at rest, as it acts near a pose. It decides where the cameras
/// cannot, as about depth in frontal views, and gives way once a joint is well bent.
Springs ease(const Anatomy& anatomy, const Pose& pose);

std::vector<Habit> habits_of(const Anatomy& anatomy, const Springs& springs);

/// The arrays behind an `Evidence` that change from layer to layer, on the host.
struct Selection {
  Selection(const Anatomy& anatomy, const Observations& seen, const Pose& pose, const Focus& focus);

  /// `place` turns each array into a `Span`; `cells` are those of `all_cells`.
  Evidence evidence(Span<std::uint8_t> cells, Span<Habit> habits, auto&& place) const {
    return {{place(views), cells, place(outline), place(probes), place(marks), weights::of_marks, weights::of_discs,
             weights::of_outline},
            place(contacts),
            habits,
            weights::overlap};
  }

  std::vector<Sight> views;
  std::vector<OutlinePoint> outline;
  std::vector<Probe> probes;
  std::vector<Mark> marks;
  std::vector<Contact> contacts;

 private:
  void add_rims(Sight& view, const Observation& seen, const Drawing& body, std::uint32_t capsules, const Focus& focus);
};

std::vector<std::uint8_t> all_cells(const Observations& seen);

/// The cost that annealing lowers, of one pose, on all the evidence.
float cost_of(const Anatomy& anatomy, const Observations& seen, std::span<const std::uint8_t> cells, const Pose& pose);

}  // namespace myriad::body
