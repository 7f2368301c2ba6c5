#pragma once
#include <map>
#include <string>
#include <vector>

#include "bags/survey.hpp"

namespace myriad {

/// A link, walked from its parent to its child or the other way.
struct Hop {
  Series link;
  bool is_reversed = false;
};

using Chain = std::vector<Hop>;

/// The pose of a chain's end in its start, given each link's.
Pose3 compose(const Chain& chain, const auto& pose_of) {
  Pose3 pose;
  for (const Hop& hop : chain) pose = pose * (hop.is_reversed ? inverse(pose_of(hop.link)) : pose_of(hop.link));
  return pose;
}

// Only names tell what a frame or a topic stands for. These follow REP 105 and common use.
bool names_odometry(const std::string& frame);
bool names_base(const std::string& frame);
/// A pose that is already localized: on a map, by a simulator, or by motion capture.
bool names_truth(const std::string& frame_or_topic);

/// Each link stands under both of its frames.
using LinksByFrame = std::multimap<std::string, Series>;

/// The frames that some links join to a start, whichever way each link points.
class JoinedFrames {
 public:
  JoinedFrames(const LinksByFrame& links, const std::string& start);

  bool has(const std::string& frame) const { return last_hops_.contains(frame); }

  /// From the start to a frame that it has.
  Chain chain_to(std::string frame) const;

  /// The start comes first, and the others by their number of hops.
  const std::vector<std::string>& nearest_first() const { return frames_; }

 private:
  std::vector<std::string> frames_;
  std::map<std::string, Hop> last_hops_;
};

}  // namespace myriad
