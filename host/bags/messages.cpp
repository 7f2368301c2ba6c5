#include "bags/messages.hpp"

#include "bags/cursor.hpp"

namespace myriad {
namespace {

/// A payload's fields, one after another. All that differs between ROS 1 and the kinds of CDR is here.
class Wire {
 public:
  explicit Wire(const BagMessage& message) : cursor_(message.payload) {
    if (message.topic->serialization == Serialization::ros1) return;
    const Bytes prefix = cursor_.take(4);
    const int kind = std::to_integer<int>(prefix[0]) << 8 | std::to_integer<int>(prefix[1]);
    if (kind != 0 && kind != 1 && kind != 6 && kind != 7) throw Malformed("it is neither plain CDR nor plain XCDR2");
    encoding_ = kind < 2 ? Encoding::cdr : Encoding::xcdr2;
    cursor_ = Cursor(message.payload.subspan(4), kind % 2 == 1 ? std::endian::little : std::endian::big);
  }

  bool is_ros1() const { return encoding_ == Encoding::ros1; }

  template <class Number>
  Number number() {
    const std::size_t alignment = is_ros1() ? 1 : encoding_ == Encoding::xcdr2 ? 4 : sizeof(Number);
    cursor_.take(-cursor_.offset() % alignment);
    return cursor_.read<Number>();
  }

  std::string_view text() {
    const std::string_view text = as_text(cursor_.take(number<std::uint32_t>()));
    return text.substr(0, text.find('\0'));
  }

  /// The length of a sequence of structs. XCDR2 puts its size in bytes first.
  std::uint32_t struct_count() {
    if (encoding_ == Encoding::xcdr2) number<std::uint32_t>();
    return number<std::uint32_t>();
  }

  std::vector<float> floats() {
    const auto count = number<std::uint32_t>();
    if (count > cursor_.left() / sizeof(float)) throw Malformed("an array is longer than its message");
    std::vector<float> values(count);
    for (float& value : values) value = cursor_.read<float>();
    return values;
  }

  /// Passes over numbers that need no padding before them.
  template <class Number>
  void skip(std::uint64_t count) {
    cursor_.take(count * sizeof(Number));
  }

 private:
  enum class Encoding : std::uint8_t { ros1, cdr, xcdr2 };

  Cursor cursor_;
  Encoding encoding_ = Encoding::ros1;
};

std::string_view read_frame(Wire& wire) {
  const std::string_view name = wire.text();
  return name.substr(name.starts_with('/') ? 1 : 0);
}

struct Header {
  double time;
  std::string_view frame;
};

Header read_header(Wire& wire) {
  if (wire.is_ros1()) wire.skip<std::uint32_t>(1);  // The sequence number.
  const double seconds = wire.is_ros1() ? double(wire.number<std::uint32_t>()) : wire.number<std::int32_t>();
  const double time = seconds + wire.number<std::uint32_t>() / 1e9;
  return {time, read_frame(wire)};
}

/// A TransformStamped, which is also how an Odometry begins.
Transform read_transform(Wire& wire) {
  constexpr double max_coordinate = 1e8;  // Well past any place on Earth.
  const Header header = read_header(wire);
  Transform transform{header.time, header.frame, read_frame(wire), {}};
  auto& [position, rotation] = transform.parent_from_child;
  for (double& coordinate : position) coordinate = wire.number<double>();
  for (double& coefficient : rotation.coeffs()) coefficient = wire.number<double>();  // Both have w last.
  transform.is_valid = position.norm() < max_coordinate && std::abs(rotation.norm() - 1) < 0.5;
  rotation.normalize();
  return transform;
}

}  // namespace

MessageKind kind_of(const Topic& topic) {
  if (topic.serialization == Serialization::other) return MessageKind::other;
  if (topic.type == "sensor_msgs/LaserScan") return MessageKind::scan;
  if (topic.type == "nav_msgs/Odometry") return MessageKind::odometry;
  if (topic.type != "tf2_msgs/TFMessage" && topic.type != "tf/tfMessage") return MessageKind::other;
  return topic.name.ends_with("_static") ? MessageKind::static_tf : MessageKind::tf;
}

ScanMessage decode_scan(const BagMessage& message) {
  Wire wire(message);
  const Header header = read_header(wire);
  Scan scan;
  scan.time = header.time;
  scan.angle_min = wire.number<float>();
  wire.skip<float>(1);  // Drivers disagree on angle_max, and the count of ranges says the same.
  scan.angle_increment = wire.number<float>();
  const double time_increment = wire.number<float>();
  wire.skip<float>(1);  // The time between scans.
  scan.range_min = wire.number<float>();
  scan.range_max = wire.number<float>();
  scan.ranges = wire.floats();
  wire.skip<float>(wire.number<std::uint32_t>());  // The intensities.

  const double steps = std::max(scan.ranges.size() - 1.0, 0.0), field_of_view = std::abs(steps * scan.angle_increment);
  if (!(std::isfinite(scan.angle_min) && field_of_view > 0 && field_of_view < 4 * std::numbers::pi)) {
    scan.ranges.clear();
    scan.angle_min = scan.angle_increment = 0;
  }
  const double sweep_seconds = scan.ranges.empty() ? 0 : steps * time_increment;
  return {header.frame, std::move(scan), sweep_seconds};
}

std::vector<Transform> decode_transforms(const BagMessage& message) {
  Wire wire(message);
  std::vector<Transform> transforms;
  if (kind_of(*message.topic) == MessageKind::odometry) {
    transforms.push_back(read_transform(wire));
    wire.skip<double>(36 + 6 + 36);  // The twist, and both covariances.
  } else {
    for (auto left = wire.struct_count(); left > 0; --left) transforms.push_back(read_transform(wire));
  }
  return transforms;
}

}  // namespace myriad
