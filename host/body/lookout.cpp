#include "body/lookout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core.hpp>

namespace myriad::body {

std::vector<Sighting> Lookout::look(std::span<const Observer> observers, std::span<const View> views,
                                    const Whereabouts& near) {
  std::vector<Sighting> all = sight_keypoints(cameras_, views);
  std::vector<cv::Mat> masks(views.size());
  for (std::size_t c = 0; c < views.size(); ++c) {
    if (all.empty() && observers[c].can_segment(views[c])) masks[c] = observers[c].overview(views[c]);
    const bool has_foreground = !masks[c].empty() && cv::countNonZero(masks[c]) > 0.003 * masks[c].total();
    if (has_foreground || !views[c].people.empty()) saw_something_[c] = true;
  }
  if (all.empty()) all = sight_silhouettes(cameras_, masks);
  std::ranges::stable_sort(all, std::greater(), &Sighting::support);

  // From a crouching child to an adult whose arms are raised.
  const auto is_odd = [](const Sighting& one) { return one.span().norm() < 0.55 || one.span().norm() > 3.6; };
  if (!all.empty() && !odd_length_ && is_odd(all[0])) odd_length_ = all[0].span().norm();
  std::erase_if(all, is_odd);
  if (all.empty()) return all;

  const auto distance = [&](const Sighting& one) {
    return near.place.array().isNaN().select(0, one.centre() - near.place).norm();
  };
  constexpr double as_near = 0.4;  // Within this, the better seen goes first: the others are mostly its ghosts.
  const double limit = std::min(distance(*std::ranges::min_element(all, {}, distance)) + as_near, near.radius);
  std::erase_if(all, [&](const Sighting& one) { return distance(one) > limit; });
  return all;
}

std::string Lookout::why_nobody() const {
  std::vector<std::string> blind, seeing;
  for (std::size_t c = 0; c < cameras_.size(); ++c) (saw_something_[c] ? seeing : blind).push_back(cameras_[c].name);
  if (seeing.size() < 2) {
    return fmt::format("nobody is in view of {}; at least two cameras must show the person", fmt::join(blind, ", "));
  }
  if (odd_length_) {
    return fmt::format(
        "the cameras agree on a body {:.3g} m long, which is nobody's height; check the calibration's unit, and give "
        "it as the setting unit",
        *odd_length_);
  }
  return fmt::format(
      "the views of {} do not agree on a person; check that each is paired with its own calibration, is not turned, "
      "and shows the whole body",
      fmt::join(seeing, ", "));
}

}  // namespace myriad::body
