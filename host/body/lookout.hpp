#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "body/observer.hpp"
#include "body/sighting.hpp"

namespace myriad::body {

/// Where to look for the person. A coordinate of NaN does not count.
struct Whereabouts {
  Eigen::Vector3d place;
  double radius = HUGE_VAL;
};

/// Looks over whole views for a person, and remembers enough to say why there was none.
class Lookout {
 public:
  explicit Lookout(std::vector<Camera> cameras) : cameras_(std::move(cameras)), saw_something_(cameras_.size()) {}

  /// The likeliest to be our person first.
  std::vector<Sighting> look(std::span<const Observer> observers, std::span<const View> views, const Whereabouts& near);

  std::string why_nobody() const;

 private:
  std::vector<Camera> cameras_;
  std::vector<bool> saw_something_;
  std::optional<double> odd_length_;  ///< Of the best-seen body, where that could be nobody's.
};

}  // namespace myriad::body
