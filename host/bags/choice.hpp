#pragma once
#include <optional>
#include <string>
#include <vector>

#include "bags/frames.hpp"
#include "myriad/formats/log.hpp"

namespace myriad {

/// A lidar that is further from level than this, in degrees, sees floor and ceiling where the map has walls.
constexpr double max_tilt = 15;

struct ChosenLidar {
  Series scans;
  Chain mount{};                 ///< From the base to the scans' frame.
  std::optional<Pose2> given{};  ///< It stands in where tf has no such chain.
};

/// What to take from a bag.
struct Choice {
  std::vector<ChosenLidar> lidars;
  Chain odometry;  ///< From the odometry's frame to the base.
  std::string base;
  std::vector<std::string> problems;  ///< All that the user must settle first. If there is any, the rest is partial.
  std::vector<std::string> warnings;
};

Choice choose(const Survey& survey, const BagSettings& settings);

/// Such as "odom > base_link on /tf".
std::string link_text(const Series& link);

/// Such as "0.135,0,1.571 upside down".
std::string mount_text(const Pose3& mount);
std::string mount_text(const Survey& survey, const ChosenLidar& lidar);

/// One line on a choice that has no problems.
std::string describe(const Survey& survey, const Choice& choice);

/// Says that the scans have no odometry at their times, and gives the spans of both.
std::string clock_mismatch(const Survey& survey, const Choice& choice);

}  // namespace myriad
