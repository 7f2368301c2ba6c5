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
  explicit Lookout(std::vector<Camera> cameras)
      : cameras_(std::move(cameras)), foreground_(cameras_.size()), brightest_(cameras_.size()) {}

  /// The likeliest to be our person first.
  std::vector<Sighting> look(std::span<const Observer> observers, std::span<const View> views, const Whereabouts& near);

  /// Warnings about starting from this one of the last look's sightings.
  std::vector<std::string> remarks_on(const Sighting& taken, const Anatomy& anatomy) const;

  std::string why_nobody() const;

 private:
  std::vector<Camera> cameras_;
  std::vector<double> foreground_;  ///< The largest share of each view that it has filled.
  std::vector<double> brightest_;   ///< The highest level in each camera's masks.
  std::vector<Sighting> last_;
  Eigen::Vector3d asked_for_ = Eigen::Vector3d::Constant(NAN);
  std::optional<double> odd_length_;  ///< Of the best-seen body, where that could be nobody's.
};

}  // namespace myriad::body
