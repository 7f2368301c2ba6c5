#include "bags/frames.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "formats/text.hpp"

namespace myriad {

bool names_odometry(const std::string& frame) { return lower_case(frame).find("odom") != std::string::npos; }

bool names_base(const std::string& frame) { return frame.ends_with("base_footprint") || frame.ends_with("base_link"); }

bool names_truth(const std::string& frame_or_topic) {
  std::string words = fmt::format(" {} ", lower_case(frame_or_topic));
  std::ranges::replace_if(
      words, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  constexpr std::array marks = {"truth", " gt ",  " true ", "amcl",  " map ", " world ", " earth ",
                                " utm ", " gps ", " slam ", "mocap", "vicon", "global",  "optitrack"};
  return std::ranges::any_of(marks, [&](const char* mark) { return words.find(mark) != std::string::npos; });
}

JoinedFrames::JoinedFrames(const LinksByFrame& links, const std::string& start)
    : frames_{start}, last_hops_{{start, {}}} {
  for (std::size_t i = 0; i < frames_.size(); ++i) {
    for (auto [at, end] = links.equal_range(frames_[i]); at != end; ++at) {
      const Hop hop{at->second, at->first == at->second.frame};
      const std::string& reached = hop.is_reversed ? hop.link.parent : hop.link.frame;
      if (last_hops_.emplace(reached, hop).second) frames_.push_back(reached);
    }
  }
}

Chain JoinedFrames::chain_to(std::string frame) const {
  Chain chain;
  while (frame != frames_.front()) {
    const Hop& hop = chain.emplace_back(last_hops_.at(frame));
    frame = hop.is_reversed ? hop.link.frame : hop.link.parent;
  }
  std::ranges::reverse(chain);
  return chain;
}

}  // namespace myriad
