#pragma once
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace myriad {

enum class Serialization : std::uint8_t { ros1, cdr, other };

struct Topic {
  std::string name;
  std::string type;  ///< As ROS 1 spells it, such as "sensor_msgs/LaserScan", whatever the bag does.
  Serialization serialization = Serialization::other;
  std::uint64_t messages = 0;  ///< How many the bag has met so far, wanted or not.
};

/// It is valid until the bag's next message is asked for.
struct BagMessage {
  const Topic* topic;
  std::int64_t recorded;  ///< The recorder's clock, in nanoseconds.
  std::span<const std::byte> payload;
};

/// Whether a path is a ROS 1 bag, a ROS 2 bag's folder, its metadata.yaml, or one of its storage files.
bool is_bag(const std::filesystem::path& path);

/// By the recorder's clock, or as they stand in the files. Only the second survives a clock that is set back.
enum class MessageOrder : std::uint8_t { by_time, as_stored };

/// Streams a bag's messages in the order of their recording. Only its index, at 24 bytes a chunk, grows with its size.
class Bag {
 public:
  /// Messages of topics that are not `wanted` are passed over, unread where the format allows. Throws InputError.
  Bag(const std::filesystem::path& path, std::function<bool(const Topic&)> wanted,
      MessageOrder order = MessageOrder::by_time);
  Bag(Bag&&) noexcept;
  Bag& operator=(Bag&&) noexcept;
  ~Bag();

  /// Nothing at the end, or where the bag stops being whole. Throws InputError if damage leaves no message at all.
  std::optional<BagMessage> next();

  /// Those met so far, wanted or not, by name.
  std::vector<Topic> topics() const;

  /// Such as "ROS 2, MCAP, zstd chunks, 3 files".
  std::string format() const;

  /// What was left out so far, and why.
  std::vector<std::string> warnings() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace myriad
