#include "capture/pairing.hpp"

#include <algorithm>
#include <random>

#include "support/files.hpp"

namespace myriad::test {
namespace {

using Names = std::vector<std::string>;

/// Each input's camera, or "".
Names pairs(const Names& cameras, const Names& inputs) {
  Names names;
  for (const auto camera : pair_by_name(cameras, inputs)) names.push_back(camera ? cameras[*camera] : "");
  return names;
}

TEST(Pairing, KnowsTheNamesOfOtherPrograms) {
  EXPECT_EQ(pairs({"cam_01", "cam_02"}, {"Cam02_json", "cam01_json"}), (Names{"cam_02", "cam_01"}));
  EXPECT_EQ(pairs({"int_cam01_img", "int_cam02_img"}, {"cam02", "cam01"}), (Names{"int_cam02_img", "int_cam01_img"}));
  EXPECT_EQ(pairs({"0", "1"}, {"port_1", "port_0"}), (Names{"1", "0"}));
  EXPECT_EQ(pairs({"A", "B"}, {"2019-08-02-vid01-camB", "2019-08-02-vid01-camA"}), (Names{"B", "A"}));
  EXPECT_EQ(pairs({"00_03", "01_03", "03_00"}, {"hd_00_03", "vga_03_00"}), (Names{"00_03", "03_00"}));
  EXPECT_EQ(pairs({"cam1", "cam2"}, {"cam2_take1", "cam1_take1"}), (Names{"cam2", "cam1"}));
}

TEST(Pairing, PrefersTheCloserName) {
  EXPECT_EQ(pairs({"left", "left_front"}, {"left_front_json", "LEFT"}), (Names{"left_front", "left"}));
  EXPECT_EQ(pairs({"cam1", "cam2"}, {"cam1_old", "cam1", "notes"}), (Names{"", "cam1", ""}));
  EXPECT_EQ(pairs({"cam_1", "cam_2"}, {"cam_10", "cam_12", "cam_21"}), (Names{"", "", ""}));
}

TEST(Pairing, DoesNotDependOnOrder) {
  std::mt19937 random(1);
  Names cameras;
  for (int i = 0; i < 16; ++i) cameras.push_back("cam_" + std::to_string(i));
  for (int round = 0; round < 10; ++round) {
    Names wanted = cameras;
    std::ranges::shuffle(wanted, random);
    Names inputs = wanted;
    for (std::string& input : inputs) input = "Port" + input.substr(4) + "_json";
    EXPECT_EQ(pairs(cameras, inputs), wanted);
  }
}

TEST(Pairing, RefusesWhatIsAmbiguous) {
  EXPECT_THAT(
      [] {
        pairs({"cam1", "cam2"}, {"a_cam1", "b_cam1"});
      },
      is_refused_with("a_cam1", "b_cam1", "camera cam1"));
  EXPECT_THAT([] { pairs({"00_03", "01_03"}, {"view3"}); }, is_refused_with("view3", "00_03 or 01_03"));
  EXPECT_THAT([] { pairs({"cam_0", "cam_1", "cam_2"}, {"cam1", "cam2", "cam3"}); }, is_refused_with("numbered from 1"));
}

}  // namespace
}  // namespace myriad::test
