#include "bags/messages.hpp"

#include <gmock/gmock.h>

#include "bags/cursor.hpp"
#include "simulation/dice.hpp"

namespace myriad::test {
namespace {

// Written by pycdr2 from PyPI: big-endian CDR, and XCDR2 in both byte orders.
const std::vector<std::string> tf_payloads = {
    "0000000000000001000000071dcd6500000000062f6f646f6d0000000000000a626173655f6c696e6b0000003ff000000000000040000000"
    "000000004008000000000000000000000000000000000000000000003fe33333333333333fe999999999999a",
    "000700006000000001000000070000000065cd1d060000002f6f646f6d0000000a000000626173655f6c696e6b000000000000000000f03f"
    "0000000000000040000000000000084000000000000000000000000000000000333333333333e33f9a9999999999e93f",
    "000600000000006000000001000000071dcd6500000000062f6f646f6d0000000000000a626173655f6c696e6b0000003ff0000000000000"
    "40000000000000004008000000000000000000000000000000000000000000003fe33333333333333fe999999999999a"};
const std::vector<std::string> scan_payloads = {
    "00000000000000071dcd6500000000062f6f646f6d000000bf8000003f8000003f8000003e8000003f0000003e0000004100000000000003"
    "3f80000040000000404000000000000141100000",
    "00070000070000000065cd1d060000002f6f646f6d000000000080bf0000803f0000803f0000803e0000003f0000003e0000004103000000"
    "0000803f00000040000040400100000000001041",
    "00060000000000071dcd6500000000062f6f646f6d000000bf8000003f8000003f8000003e8000003f0000003e0000004100000000000003"
    "3f80000040000000404000000000000141100000"};

const Topic tf{"/tf", "tf2_msgs/TFMessage", Serialization::cdr};
const Topic lidar{"/scan", "sensor_msgs/LaserScan", Serialization::cdr};

std::vector<std::byte> from_hex(const std::string& hex) {
  std::vector<std::byte> bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) bytes.push_back(std::byte(std::stoi(hex.substr(i, 2), nullptr, 16)));
  return bytes;
}

TEST(Messages, TransformsAreReadFromEachKindOfCdr) {
  for (const std::string& hex : tf_payloads) {
    const auto payload = from_hex(hex);
    const auto transforms = decode_transforms({&tf, 0, payload});
    ASSERT_EQ(transforms.size(), 1);
    EXPECT_THAT(transforms[0], testing::FieldsAre(7.5, "odom", "base_link", testing::_, true));
    EXPECT_TRUE(transforms[0].parent_from_child.position == Eigen::Vector3d(1, 2, 3));
    EXPECT_NEAR(projected(transforms[0].parent_from_child).yaw, 2 * std::atan2(0.6, 0.8), 1e-12);
  }
}

TEST(Messages, ScansAreReadFromEachKindOfCdr) {
  for (const std::string& hex : scan_payloads) {
    const auto payload = from_hex(hex);
    const auto [frame, scan, sweep_seconds] = decode_scan({&lidar, 0, payload});
    EXPECT_EQ(frame, "odom");
    EXPECT_EQ(std::tie(scan.time, scan.angle_min, scan.angle_increment, scan.range_min, scan.range_max),
              std::tuple(7.5, -1, 1, 0.125, 8));
    EXPECT_THAT(scan.ranges, testing::ElementsAre(1, 2, 3));
    EXPECT_EQ(sweep_seconds, 0.5);
  }
}

TEST(Messages, AMessageThatIsCutShortIsMalformed) {
  for (auto payload = from_hex(tf_payloads[1]); payload.pop_back(), !payload.empty();) {
    EXPECT_THROW(decode_transforms({&tf, 0, payload}), Malformed);
  }
  for (auto payload = from_hex(scan_payloads[0]); payload.pop_back(), !payload.empty();) {
    EXPECT_THROW(decode_scan({&lidar, 0, payload}), Malformed);
  }
}

TEST(Messages, NoLengthFieldAllocatesMoreThanItsMessageHolds) {
  Dice dice(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const bool is_scan = dice.chance(0.5);
    auto payload = from_hex((is_scan ? scan_payloads : tf_payloads)[dice.index(3)]);
    std::fill_n(payload.begin() + dice.index(payload.size() - 3), 1 + trial % 4, std::byte{0xff});
    try {
      EXPECT_LE(is_scan ? decode_scan({&lidar, 0, payload}).scan.ranges.capacity()
                        : decode_transforms({&tf, 0, payload}).capacity(),
                payload.size() / 4);
    } catch (const Malformed&) {
      continue;  // As good an outcome.
    }
  }
}

}  // namespace
}  // namespace myriad::test
