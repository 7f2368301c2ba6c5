#pragma once
#include <compare>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "bags/messages.hpp"
#include "formats/stamps.hpp"

namespace myriad {

/// One lidar's scans, or one link's poses: a topic may carry many. A lidar has no parent.
struct Series {
  std::string topic, parent, frame;

  // NOLINTNEXTLINE(modernize-use-nullptr): the 0 that it objects to is in the compiler's own code.
  auto operator<=>(const Series&) const = default;
};

struct LidarSummary {
  Stamps stamps;
  Scan example;  ///< The first that has a return, or else the last.
  std::size_t beams = 0, returns = 0;

  bool is_clock_set_back = false;

  void add(const Scan& scan);
};

struct LinkSummary {
  MessageKind kind = MessageKind::tf;
  Stamps stamps;
  Pose3 last;
  bool moves = false;
  double metres = 0;
};

struct TopicSummary {
  std::string type;
  Stamps recorded;
};

/// What one pass through a bag finds. Its size depends on the number of topics and frames, not of messages.
struct Survey {
  enum class Topics : std::uint8_t { needed, all };

  /// Only with `all` are the messages of other topics counted. Throws InputError.
  explicit Survey(std::filesystem::path location, Topics counted = Topics::needed);

  std::filesystem::path path;
  std::string format;
  Stamps recorded;
  std::map<std::string, TopicSummary> topics;
  std::map<Series, LidarSummary> lidars;
  std::map<Series, LinkSummary> links;  ///< Of tf, and of Odometry topics.
  std::size_t bad_messages = 0;
  std::vector<std::string> warnings;
};

}  // namespace myriad
