#include "body/lookout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core.hpp>

namespace myriad::body {
namespace {

constexpr double least_foreground = 0.003, most_foreground = 0.3;

double distance(const Sighting& sighting, const Eigen::Vector3d& place) {
  return place.array().isNaN().select(0, sighting.centre() - place).norm();
}

std::string place_of(const Sighting& sighting) {
  const Eigen::Vector3d centre = sighting.centre();
  return fmt::format("({:.1f}, {:.1f}, {:.1f})", centre.x(), centre.y(), centre.z());
}

}  // namespace

std::vector<Sighting> Lookout::look(std::span<const Observer> observers, std::span<const View> views,
                                    const Whereabouts& near) {
  std::vector<Sighting> all = sight_keypoints(cameras_, views);
  std::vector<cv::Mat> masks(views.size());
  for (std::size_t c = 0; c < views.size(); ++c) {
    if (all.empty() && observers[c].can_segment(views[c])) masks[c] = observers[c].overview(views[c]);
    if (!views[c].people.empty()) foreground_[c] = std::max(foreground_[c], least_foreground);
    brightest_[c] = std::max(brightest_[c], cv::norm(views[c].mask, cv::NORM_INF));
    if (!masks[c].empty())
      foreground_[c] = std::max(foreground_[c], 1.0 * cv::countNonZero(masks[c]) / masks[c].total());
  }
  if (all.empty()) all = sight_silhouettes(cameras_, masks);
  std::ranges::stable_sort(all, std::greater(), &Sighting::support);

  // From a crouching child to an adult whose arms are raised.
  const auto is_odd = [](const Sighting& one) { return one.span().norm() < 0.55 || one.span().norm() > 3.6; };
  if (!all.empty() && !odd_length_ && is_odd(all[0])) odd_length_ = all[0].span().norm();
  std::erase_if(all, is_odd);
  last_ = all;
  asked_for_ = near.place;
  if (all.empty()) return all;

  const auto how_far = [&](const Sighting& one) { return distance(one, near.place); };
  constexpr double as_near = 0.4;  // Within this, the better seen goes first: the others are mostly its ghosts.
  const double limit = std::min(how_far(*std::ranges::min_element(all, {}, how_far)) + as_near, near.radius);
  std::erase_if(all, [&](const Sighting& one) { return how_far(one) > limit; });
  return all;
}

std::vector<std::string> Lookout::remarks_on(const Sighting& taken, const Anatomy& anatomy) const {
  std::vector<std::string> remarks;
  const auto is_rival = [&](const Sighting& other) {
    return other.support > taken.support / 3 && distance(other, taken.centre()) > 0.7;
  };
  if (const auto other = std::ranges::find_if(last_, is_rival);
      other != last_.end() && asked_for_.array().isNaN().all()) {
    remarks.push_back(fmt::format(
        "followed the person at {}, but there may be another at {}; choose with subject.x, subject.y and subject.z",
        place_of(taken), place_of(*other)));
  }
  if (distance(taken, asked_for_) > 1.5)
    remarks.push_back("nobody started near the place that subject gives; followed the nearest, at " + place_of(taken));
  for (std::size_t k = 0; k < taken.landmarks.size(); ++k) {
    if (anatomy.landmark_node[k] >= 0 || !taken.landmarks[k].allFinite()) continue;
    remarks.push_back(fmt::format("the skeleton has no {}, so that keypoint is not used", landmark_names[k]));
  }
  return remarks;
}

std::string Lookout::why_nobody() const {
  if (const auto most = std::ranges::max_element(foreground_); *most > most_foreground) {
    return fmt::format(
        "camera {}: {:.0f}% of its view is foreground; check that the background or the mask is its own, and that it "
        "has not moved",
        cameras_[most - foreground_.begin()].name, 100 * *most);
  }
  if (const auto dim = std::ranges::find_if(brightest_, [](double level) { return level > 0 && level <= 127; });
      dim != brightest_.end()) {
    return fmt::format("camera {}: its masks are never brighter than {}; make them over 127 on people, or 0 and 1",
                       cameras_[dim - brightest_.begin()].name, *dim);
  }
  std::vector<std::string> blind, seeing;
  for (std::size_t c = 0; c < cameras_.size(); ++c)
    (foreground_[c] >= least_foreground ? seeing : blind).push_back(cameras_[c].name);
  if (seeing.size() < 2) {
    return fmt::format("nobody is in view of {}; at least two cameras must show the person", fmt::join(blind, ", "));
  }
  if (odd_length_) {
    return fmt::format(
        "the cameras agree on a body {:.3g} m long, which is nobody's height; give the calibration's unit as the "
        "setting unit, or scale it to metres",
        *odd_length_);
  }
  return fmt::format(
      "the views of {} do not agree on a person; check that each is paired with its own calibration, is not turned, "
      "and shows the whole body, and that the calibration's unit is right",
      fmt::join(seeing, ", "));
}

}  // namespace myriad::body
