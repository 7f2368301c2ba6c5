// Bags of a robot that circles in a bare room, so that every pose and every range is known exactly.
#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "myriad/formats/log.hpp"
#include "support/files.hpp"

namespace myriad::test {

constexpr double room_x = 4, room_y = 3;  ///< The walls are at plus and minus these.
constexpr double first_stamp = 1000;

/// At 0.8 m/s and 0.8 rad/s. The odometry's frame is the room's.
inline Pose2 circling(double time) {
  const double turn = 0.8 * (time - first_stamp);
  return {std::sin(turn), -std::cos(turn), wrapped(turn)};
}

inline double range_in_room(const Pose2& ray) {
  const double c = std::cos(ray.yaw), s = std::sin(ray.yaw);
  return std::min((std::copysign(room_x, c) - ray.x) / c, (std::copysign(room_y, s) - ray.y) / s);
}

/// How far from a wall the worst beam ends.
inline double wall_error(const LogEntry& entry) {
  const Scan& scan = entry.scan;
  double worst = 0;
  for (std::size_t beam = 0; beam < scan.ranges.size(); ++beam) {
    const double share = beam / (scan.ranges.size() - 1.0);
    const Pose2 end = entry.odom_from_base * Pose2{share * scan.sweep.x, share * scan.sweep.y, share * scan.sweep.yaw} *
                      scan.base_from_laser * Pose2{0, 0, scan.bearing(beam)} * Pose2{scan.ranges[beam], 0, 0};
    worst = std::max(worst, std::abs(std::max(std::abs(end.x) - room_x, std::abs(end.y) - room_y)));
  }
  return worst;
}

/// Little-endian bytes.
struct Packed {
  std::string bytes;

  template <class Number>
  Packed& put(Number number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    return *this;
  }
  Packed& text(const std::string& text) {
    put<std::uint32_t>(text.size()).bytes += text;
    return *this;
  }
  Packed& pad(std::size_t size) {
    bytes.append(-bytes.size() % size, '\0');
    return *this;
  }
  Packed& cdr_text(const std::string& name) { return text(name + '\0').pad(4); }
  Packed& header(double stamp, const std::string& frame) {
    const std::int64_t micro = std::llround(stamp * 1e6);
    return put<std::int32_t>(micro / 1'000'000).put<std::uint32_t>(micro % 1'000'000 * 1000).cdr_text(frame);
  }
};

using Place3 = std::array<double, 7>;  ///< A position and a quaternion, with w last.

inline Place3 level(const Pose2& pose) {
  return {pose.x, pose.y, 0, 0, 0, std::sin(pose.yaw / 2), std::cos(pose.yaw / 2)};
}

struct Sweeper {
  std::string topic = "/scan", frame = "laser";
  Pose2 mount{0.2, 0.1, 0.5};
  int beams = 60;
  double angle_min = -1, angle_increment = 0.05, time_increment = 0;
  bool is_upside_down = false;
  float range_max = 12;
};

struct Message {
  std::string topic, type;
  double recorded, stamp;
  std::function<std::string(double stamp)> cdr;
};

class RobotBag {
 public:
  std::vector<Message> messages;
  std::function<Pose2(double)> path = circling;

  void add_scan(double time, const Sweeper& lidar, const std::function<void(std::vector<float>&)>& spoil = {}) {
    std::vector<float> ranges(lidar.beams);
    for (int i = 0; i < lidar.beams; ++i) {
      const double bearing = (lidar.is_upside_down ? -1 : 1) * (lidar.angle_min + i * lidar.angle_increment);
      ranges[i] = range_in_room(path(time + i * lidar.time_increment) * lidar.mount * Pose2{0, 0, bearing});
    }
    if (spoil) spoil(ranges);
    messages.push_back({lidar.topic, "sensor_msgs/msg/LaserScan", time, time, [=](double stamp) {
                          Packed out;
                          out.header(stamp, lidar.frame).put<float>(lidar.angle_min);
                          // One step too many, as some drivers have it.
                          out.put<float>(lidar.angle_min + lidar.beams * lidar.angle_increment);
                          out.put<float>(lidar.angle_increment).put<float>(lidar.time_increment).put(0.1f);
                          out.put(0.1f).put(lidar.range_max).put<std::uint32_t>(ranges.size());
                          for (const float range : ranges) out.put(range);
                          return out.put<std::uint32_t>(0).bytes;
                        }});
  }

  /// A topic with "tf" in its name gets a TFMessage, and any other an Odometry.
  void add_pose(const std::string& topic, double time, const std::string& parent, const std::string& child,
                const Place3& place) {
    const bool is_tf = topic.find("tf") != std::string::npos;
    messages.push_back(
        {topic, is_tf ? "tf2_msgs/msg/TFMessage" : "nav_msgs/msg/Odometry", time, time, [=](double stamp) {
           Packed out;
           if (is_tf) out.put<std::uint32_t>(1);
           out.header(stamp, parent).cdr_text(child).pad(8).put(place);
           return is_tf ? out.bytes : out.put(std::array<double, 78>{}).bytes;
         }});
  }

  /// At 10 Hz, or another period, from a given second of the drive to another.
  RobotBag& scans(const Sweeper& lidar = {}, double from = 0, double to = 3, double period = 0.1) {
    for (int i = 0; from + i * period < to - 1e-6; ++i) add_scan(first_stamp + from + i * period, lidar);
    return *this;
  }

  /// At 25 Hz, between the scans' stamps.
  RobotBag& odometry(const std::string& topic = "/tf", const std::string& parent = "odom",
                     const std::string& child = "base_link", double from = -0.2, double to = 3.2) {
    for (int i = 0; from + i * 0.04 < to - 1e-6; ++i) {
      const double time = first_stamp + from + 0.013 + i * 0.04;
      add_pose(topic, time, parent, child, level(path(time)));
    }
    return *this;
  }

  RobotBag& fixed(const std::string& parent, const std::string& child, const Place3& place) {
    add_pose("/tf_static", 0, parent, child, place);
    return *this;
  }

  RobotBag& mount(const Sweeper& lidar = {}) { return fixed("base_link", lidar.frame, level(lidar.mount)); }

  RobotBag& sort() {
    std::ranges::stable_sort(messages, {}, &Message::recorded);
    return *this;
  }

  /// An MCAP file with no chunks, with the messages in their present order.
  std::filesystem::path write(const Scratch& scratch) const {
    const std::string magic = "\x89MCAP0\r\n";
    Packed file{magic};
    const auto record = [&](std::uint8_t opcode, const std::string& content) {
      file.put(opcode).put<std::uint64_t>(content.size()).bytes += content;
    };
    record(1, Packed().text("ros2").text("").bytes);
    std::map<std::string, std::uint16_t> ids;
    for (const Message& message : messages) {
      const auto [entry, is_new] = ids.emplace(message.topic, ids.size() + 1);
      const std::uint16_t id = entry->second;
      if (is_new) record(3, Packed().put(id).text(message.type).text("ros2msg").text("").bytes);
      if (is_new) record(4, Packed().put(id).put(id).text(message.topic).text("cdr").text("").bytes);
      const std::int64_t time = std::llround(message.recorded * 1e9);
      record(5, Packed().put(id).put(0).put(time).put(time).put(0x100).bytes + message.cdr(message.stamp));
    }
    record(15, std::string(4, '\0'));
    record(2, std::string(20, '\0'));
    return scratch.write("robot.mcap", file.bytes + magic);
  }
};

/// All that a reader gives.
struct Reading {
  std::vector<LogEntry> entries;
  std::vector<std::string> warnings;
  std::string choice;
  std::size_t skipped = 0;
  double elapsed = 0;

  explicit Reading(const std::filesystem::path& path, const BagSettings& settings = {}) {
    LogReader log(path, settings);
    while (auto entry = log.next()) entries.push_back(std::move(*entry));
    warnings = log.warnings();
    choice = log.choice();
    skipped = log.skipped();
    elapsed = log.elapsed();
  }
  explicit Reading(const RobotBag& bag, const BagSettings& settings = {}) : Reading(bag.write(Scratch()), settings) {}

  double worst_wall_error() const {
    double worst = 0;
    for (const LogEntry& entry : entries) worst = std::max(worst, wall_error(entry));
    return worst;
  }
};

}  // namespace myriad::test
