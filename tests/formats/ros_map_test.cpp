#include "myriad/formats/ros_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/imgcodecs.hpp>

#include "support/files.hpp"

namespace myriad::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A picture in one of PNG's many forms, written by Pillow. Its rows are 0 254 205 and 254 254 0. In those named
/// "clear", a dark pixel that is not opaque stands in for 205.
std::string png(const std::string& name) { return read_file(MYRIAD_TEST_IMAGES "/" + name + ".png"); }

const char* const plain_pgm = "P2 3 2 255 0 254 205 254 254 0";
const char* const picture = "#.?/..#";

/// The grid's rows from the top.
std::string drawn(const OccupancyGrid& grid) {
  std::string text;
  for (int j = grid.height - 1; j >= 0; --j) {
    for (int i = 0; i < grid.width; ++i) text += ".#?"[static_cast<int>(grid.at(i, j))];
    if (j > 0) text += '/';
  }
  return text;
}

class RosMapTest : public testing::Test {
 protected:
  /// Replaces the YAML line of this key.
  void set(const std::string& key, const std::string& line) {
    const std::size_t start = yaml.find(key);
    yaml.replace(start, yaml.find('\n', start) - start, line);
  }

  RosMap read(const std::string& image) const {
    scratch.write("floor.img", image);
    return read_ros_map(scratch.write("floor.yaml", yaml));
  }

  Scratch scratch;
  std::string yaml =
      "image: floor.img\nresolution: 0.05\norigin: [2, -3, 0.7]\nnegate: 0\n"
      "occupied_thresh: 0.65\nfree_thresh: 0.196\n";
};

TEST_F(RosMapTest, PutsTheImagesLastRowAtTheOrigin) {
  const OccupancyGrid grid = read(plain_pgm).grid;
  EXPECT_THAT(grid.cells,
              ElementsAre(Cell::free, Cell::free, Cell::occupied, Cell::occupied, Cell::free, Cell::unknown));
  EXPECT_EQ(grid.resolution, 0.05);
  EXPECT_THAT(grid.map_from_grid, testing::FieldsAre(2, -3, 0.7));
}

TEST_F(RosMapTest, EveryFormOfPnmGivesTheSameGrid) {
  for (const std::string& image : {
           "P2\r\n# a comment\r\n3 2\r\n255\r\n0 254 205\r\n254 254 0\r\n"s,
           "P2 3 2 100 0 100 80 100 100 0"s,
           "P2 3 2 1000 0 996 804 996 996 0"s,
           "P5\n# CREATOR: map_saver 0.050 m/pix\n3 2\n# 7\n255\n\x00\xFE\xCD\xFE\xFE\x00"s,
           "P5 3 2 15\n\x00\x0F\x0C\x0F\x0F\x00"s,
           "P5 3 2 1023\n\x00\x00\x03\xFB\x03\x36\x03\xFB\x03\xFB\x00\x00"s,
           "P5 3 2 65535\n\x00\x00\xFE\x80\xCD\x80\xFE\x80\xFE\x80\x00\x00"s,
           "P3 3 2 15 0 0 0 15 15 15 12 12 12 15 15 15 15 15 15 0 0 0"s,
       }) {
    EXPECT_EQ(drawn(read(image).grid), picture) << image;
  }
}

TEST_F(RosMapTest, EveryFormOfPngGivesTheSameGrid) {
  for (const char* name : {"grey", "grey16", "palette", "rgb", "rgba"}) {
    EXPECT_EQ(drawn(read(png(name)).grid), picture) << name;
  }
}

TEST_F(RosMapTest, TransparentPixelsAreUnknown) {
  for (const char* name : {"rgba_clear", "grey_alpha_clear", "grey_key_clear", "palette_clear"}) {
    EXPECT_EQ(drawn(read(png(name)).grid), picture) << name;
  }
}

TEST_F(RosMapTest, NegateReadsAnInvertedImage) {
  for (const char* line : {"negate: 1", "negate: true", "negate: True"}) {
    set("negate", line);
    EXPECT_EQ(drawn(read("P2 3 2 255 255 1 50 1 1 255").grid), picture) << line;
  }
}

TEST_F(RosMapTest, Grey205TurnsFreeAtAQuarterWithAWarning) {
  EXPECT_THAT(read(plain_pgm).warnings, IsEmpty());
  set("free_thresh", "free_thresh: 0.25");
  const RosMap map = read(plain_pgm);
  EXPECT_EQ(drawn(map.grid), "#../..#");
  EXPECT_THAT(map.warnings, ElementsAre(HasSubstr("no cell is unknown")));
  EXPECT_THAT(read("P2 2 1 255 0 254").warnings, IsEmpty());
}

TEST_F(RosMapTest, AShadeOnAThresholdIsOccupiedOrFree) {
  set("occupied_thresh", "occupied_thresh: 0.6");
  set("free_thresh", "free_thresh: 0.2");
  EXPECT_EQ(drawn(read("P2 4 1 255 102 103 203 204").grid), "#??.");
}

TEST_F(RosMapTest, ScaleModeKeepsWhatRoundsToCertain) {
  yaml += "mode: scale\n";
  EXPECT_EQ(drawn(read("P2 5 1 255 89 90 150 204 205").grid), "#???.");
}

TEST_F(RosMapTest, RawModeTakesPerCentAndIgnoresNegate) {
  yaml += "mode: raw\n";
  set("negate", "negate: 1");
  EXPECT_EQ(drawn(read("P2 5 1 255 0 50 100 101 255").grid), ".?#??");
}

TEST_F(RosMapTest, ReadsYamlAsWindowsSavesIt) {
  yaml =
      "\xEF\xBB\xBFImage: \"floor.img\"\r\n\r\nresolution: 5e-2 # m\r\norigin:\r\n- 0\r\n- 0\r\n- 0\r\n"
      "negate: false\r\noccupied_thresh: .65\r\nfree_thresh: 0.196\r\nmode: Trinary";
  EXPECT_EQ(drawn(read(plain_pgm).grid), picture);
}

TEST_F(RosMapTest, ReadsAMapOf12000By4000Cells) {
  for (const auto& [width, height] : {std::pair{12000, 4000}, {4000, 12000}}) {
    std::string image = fmt::format("P5 {} {} 255\n", width, height);
    image.append(48'000'000, '\xFE');
    image.back() = 0;
    const OccupancyGrid grid = read(image).grid;
    EXPECT_EQ(grid.at(width - 1, 0), Cell::occupied);
    EXPECT_EQ(grid.at(width - 1, height - 1), Cell::free);
  }
}

TEST_F(RosMapTest, RefusesAnImageTooLargeForAGrid) {
  EXPECT_THAT([&] { read("P5 70000 1 255\n" + std::string(70000, 0)); }, is_refused_with("70000 x 1", "65536"));
}

TEST_F(RosMapTest, RefusesABrokenImageAndPrintsNothing) {
  std::vector<std::uint8_t> jpeg;
  cv::imencode(".jpg", cv::Mat::eye(64, 64, CV_8U) * 255, jpeg);
  std::string flipped = png("rgb");
  flipped[45] ^= 0x55;

  testing::internal::CaptureStderr();
  for (const std::string& image :
       {"P5 3 2 255\n12345"s, "P2 3 2 255 0 1 x"s, "P5 0 0 255\n"s, "P5 1 1 0\n0"s, "P5 2000000 2000000 255\n"s,
        "hello"s, png("rgb").substr(0, 50), flipped, std::string(jpeg.begin(), jpeg.end() - 50)}) {
    EXPECT_THAT([&] { read(image); }, is_refused_with("floor.img", "save the map again")) << image;
  }
  std::fputs("still connected", stderr);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "still connected");
}

TEST_F(RosMapTest, RefusesABadValueWithItsLine) {
  const std::string good = yaml;
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"image: gone.pgm", "gone.pgm: cannot be read"},
           {"image:", "floor.yaml:1: image is"},
           {"resolution: 0", "floor.yaml:2: resolution is '0'; give the width of a cell"},
           {"resolution: nan", "floor.yaml:2: resolution is 'nan'"},
           {"resolution: 0,05", "floor.yaml:2: resolution is '0,05'"},
           {"origin: [1, 2]", "floor.yaml:3: origin is '[1, 2]'"},
           {"origin: [1, 1e30, 0]", "floor.yaml:3: origin is"},
           {"origin: [1, 2", "is not YAML"},
           {"negate: 0.5", "floor.yaml:4: negate is '0.5'"},
           {"negate: 0\nmode: fancy", "floor.yaml:5: mode is 'fancy'; give trinary, scale or raw"},
           {"negate: 0\nnegate: 1", "floor.yaml:5: 'negate' is given twice"},
           {"occupied_thresh: 65", "floor.yaml:5: occupied_thresh is '65'"},
           {"free_thresh: 0.7", "floor.yaml:6: free_thresh is '0.7'"},
       }) {
    yaml = good;
    set(line.substr(0, line.find(':')), line);
    EXPECT_THAT([&] { read(plain_pgm); }, is_refused_with(message));
  }
}

TEST_F(RosMapTest, RefusesWhatIsNotAMapsYaml) {
  EXPECT_THAT([&] { read_ros_map(scratch / "gone.yaml"); }, is_refused_with("gone.yaml", "No such file"));
  EXPECT_THAT([&] { read_ros_map(scratch.path()); }, is_refused_with("is a folder"));
  EXPECT_THAT([&] { read_ros_map(scratch.write("empty.yaml", "")); }, is_refused_with("is empty"));
  EXPECT_THAT([&] { read_ros_map(scratch.write("map.pgm", plain_pgm)); }, is_refused_with("a map's YAML file"));
  EXPECT_THAT([&] { read_ros_map(scratch.write("map.png", png("rgb"))); }, is_refused_with("a map's YAML file"));
  set("origin", "");
  EXPECT_THAT([&] { read(plain_pgm); }, is_refused_with("has no 'origin'", "[x, y, yaw]"));
}

TEST_F(RosMapTest, WritesWhatMapSaversWrite) {
  const OccupancyGrid grid = read(plain_pgm).grid;
  write_ros_map(scratch / "lab #2.yaml", grid);

  EXPECT_EQ(read_file(scratch / "lab #2.pgm"), "P5\n3 2\n255\n\x00\xFE\xCD\xFE\xFE\x00"s);
  EXPECT_THAT(read_ros_map(scratch / "lab #2.yaml").grid,
              testing::FieldsAre(3, 2, 0.05, testing::FieldsAre(2, -3, 0.7), grid.cells));
  EXPECT_THAT([&] { write_ros_map(scratch / "gone/map.yaml", grid); }, is_refused_with("could not be written"));
}

TEST(RealMaps, HaveTheCellsThatPillowAndNumPyCount) {
  SKIP_WITHOUT_DATA();
  struct Known {
    const char* name;
    int width, height, free, occupied;
  };
  for (const Known& known : {
           Known{"bags/ros1_pioneer/lgfloor.yaml", 662, 639, 78513, 5274},
           {"bags/ros1_stage/meeting.yaml", 602, 602, 78120, 6020},
           {"bags/ros2_mcap_turtlebot3/map.yaml", 384, 384, 7939, 795},
           {"bags/ros2_sqlite_turtlebot4/mac_1st_floor_9_23.yaml", 530, 1433, 742820, 16670},
           {"csail/map.yaml", 1167, 1616, 347766, 20151},
           {"fr079/map.yaml", 934, 368, 163636, 19084},
           {"intel/map.yaml", 814, 761, 209390, 17609},
           {"maps/Spielberg_map.yaml", 2000, 2000, 3960078, 33998},
           {"maps/depot.yaml", 604, 307, 179481, 5947},
           {"maps/depot_speed.yaml", 604, 307, 123746, 3735},
           {"maps/maze.yaml", 400, 400, 150968, 6064},
           {"maps/testmap.yaml", 10, 10, 71, 29},
           {"maps/warehouse.yaml", 1006, 1674, 1422292, 30951},
           {"maps/willow-2010-02-18-0.10.yaml", 566, 608, 109207, 544},
       }) {
    SCOPED_TRACE(known.name);
    const OccupancyGrid grid = read_ros_map(data / "localization" / known.name).grid;
    EXPECT_EQ(grid.width, known.width);
    EXPECT_EQ(grid.height, known.height);
    EXPECT_EQ(std::count(grid.cells.begin(), grid.cells.end(), Cell::free), known.free);
    EXPECT_EQ(std::count(grid.cells.begin(), grid.cells.end(), Cell::occupied), known.occupied);
  }
}

}  // namespace
}  // namespace myriad::test
