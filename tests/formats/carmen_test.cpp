#include "myriad/formats/carmen.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <random>

#include "support/files.hpp"

namespace myriad::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

constexpr double pi = std::numbers::pi, degree = pi / 180;

auto is_pose(double x, double y, double yaw) {
  return testing::FieldsAre(DoubleNear(x, 1e-4), DoubleNear(y, 1e-4), DoubleNear(yaw, 1e-4));
}

/// Scan `i` of a robot that drives along x with its laser 0.2 m ahead, to be altered and written as text.
struct Sweep {
  explicit Sweep(int i) : time(1000 + 0.25 * i), robot{0.1 * i, 0, 0}, laser{0.1 * i + 0.2, 0, 0} {}

  std::string readings() const { return fmt::format("{} {}", ranges.size(), fmt::join(ranges, " ")); }
  std::string poses() const {
    return fmt::format("{} {} {} {} {} {}", laser.x, laser.y, laser.yaw, robot.x, robot.y, robot.yaw);
  }
  std::string trailer() const { return fmt::format("{} host 0.5\n", time); }
  std::string flaser() const { return fmt::format("FLASER {} {} {}", readings(), poses(), trailer()); }
  std::string robotlaser(double declared = 81.92) const {
    return fmt::format("ROBOTLASER1 0 -1 2 0.5 {} 0.01 0 {} 0 {} 0 0 0 0 0 {}", declared, readings(), poses(),
                       trailer());
  }

  double time;
  Pose2 robot, laser;
  std::vector<double> ranges{1, 2, 2.5};
};

/// The text of a log. `line` may alter each sweep before it writes it.
std::string log_of(int scans, const std::function<std::string(int, Sweep&)>& line) {
  std::string text;
  for (int i = 0; i < scans; ++i) {
    Sweep sweep(i);
    text += line(i, sweep);
  }
  return text;
}

std::string good_log(int scans) {
  return log_of(scans, [](int, Sweep& sweep) { return sweep.flaser(); });
}

struct Log {
  std::vector<LogEntry> entries;
  std::size_t skipped;
  std::vector<std::string> warnings;
};

Log read_log(const std::filesystem::path& file) {
  CarmenReader reader(file);
  std::vector<LogEntry> entries;
  while (auto entry = reader.next()) entries.push_back(std::move(*entry));
  return {std::move(entries), reader.skipped(), reader.warnings()};
}

Log read_text(const std::string& text) { return read_log(Scratch().write("run.clf", text)); }

std::string compressed(const std::string& text, const char* filter) {
  std::string bytes(text.size() + 1000, 0);
  std::size_t used = 0;
  archive* out = archive_write_new();
  archive_write_add_filter_by_name(out, filter);
  archive_write_set_format_raw(out);
  archive_write_open_memory(out, bytes.data(), bytes.size(), &used);
  archive_entry* entry = archive_entry_new();
  archive_entry_set_filetype(entry, AE_IFREG);
  archive_write_header(out, entry);
  archive_write_data(out, text.data(), text.size());
  archive_entry_free(entry);
  archive_write_free(out);
  return bytes.substr(0, used);
}

TEST(Carmen, ReadsFlaserAmongOtherMessages) {
  const Log log = read_text(
      "# CARMEN Logfile\nPARAM robot_width 0.5\nSYNC start\nODOM 0 0 0 0 0 0 7.1 host 0.1\n"
      "RLASER 2 1 1 0 0 0 0 0 0 7.2 host 0.2\n"
      "FLASER 3 1.5 2 2.5 10 20.3 1.570796 10 20 1.570796 7.25 host 0.3\n");
  ASSERT_THAT(log.entries, SizeIs(1));
  EXPECT_THAT(log.entries[0].odom_from_base, is_pose(10, 20, pi / 2));
  EXPECT_THAT(log.entries[0].scan, testing::FieldsAre(7.25, is_pose(0.3, 0, 0), -pi / 2, pi / 2, 0, 80,
                                                      ElementsAre(1.5, 2, 2.5), is_pose(0, 0, 0), 0));
  EXPECT_THAT(log.warnings, IsEmpty());
}

TEST(Carmen, GivesFlaserTheBearingsThatCarmenAssumes) {
  for (const auto& [beams, last] : {std::pair{180, 89.0}, {181, 90}, {360, 89.5}, {361, 90}, {401, 10}, {512, 90}}) {
    Sweep sweep(0);
    sweep.ranges.assign(beams, 1);
    EXPECT_NEAR(read_text(sweep.flaser()).entries.at(0).scan.bearing(beams - 1), last * degree, 1e-9) << beams;
  }
}

TEST(Carmen, ReadsRobotLaserWithOrWithoutRemissionsAndTurnAxis) {
  for (const char* middle : {"2 0.7 0.8 5 6.5 3 5 6 0 0.1 0.2 0.3 0.4 1e6", "0 5 6.5 3 5 6 0 0.1 0.2 0.3 0.4",
                             "5 6.5 3 5 6 0 0.1 0.2 0.3 0.4"}) {
    const Log log = read_text("ROBOTLASER1 0 2 4 -0.25 30 0.01 0 2 1.5 2.5 "s + middle + " 7.25 host 0.3\n");
    EXPECT_THAT(log.entries.at(0).odom_from_base, is_pose(5, 6, 0));
    EXPECT_THAT(log.entries.at(0).scan, testing::FieldsAre(7.25, is_pose(0, 0.5, 3), 2, -0.25, 0, 30,
                                                           ElementsAre(1.5, 2.5), is_pose(0, 0, 0), 0));
  }
}

TEST(Carmen, ReadsALogAsWindowsSavesIt) {
  const Log log = read_text(
      "\xEF\xBB\xBF"
      "FLASER 2 1 2 0 0 0 0 0 0 1 h 1\r\n\r\n flaser\t2\t1\t2\t0\t0\t0\t0\t0\t0\t2\th\t2");
  EXPECT_THAT(log.entries, SizeIs(2));
  EXPECT_EQ(log.skipped, 0);
}

TEST(Carmen, CountsLinesAlikeWhateverEndsThem) {
  for (const char* end : {"\n", "\r\n", "\r"}) {
    const Log log =
        read_text(fmt::format("# title{0}FLASER 2 1 2 0 0 0 0 0 0 1 h 1{0}{0}FLASER 2 oops{0}"
                              "FLASER 2 1 2 0 0 0 0 0 0 2 h 2{0}",
                              end));
    EXPECT_THAT(log.entries, SizeIs(2));
    EXPECT_THAT(log.warnings, ElementsAre(HasSubstr(":4")));
  }
}

TEST(Carmen, KeepsFileOrderWhereTimeStepsBack) {
  const Log log = read_text(Sweep(0).flaser() + Sweep(2).flaser() + Sweep(1).flaser() + Sweep(3).flaser());
  ASSERT_THAT(log.entries, SizeIs(4));
  EXPECT_EQ(log.entries[2].scan.time, Sweep(1).time);
}

TEST(Carmen, GivesAScanUnderSeveralTagsOnceWithItsStatedAngles) {
  const Log log = read_text(log_of(600, [](int i, Sweep& sweep) {
    const std::string raw = "RAWLASER1 0 -1 2 0.5 80 0.01 0 " + sweep.readings() + " 0 " + sweep.trailer();
    return raw + (i < 300 ? sweep.flaser() + sweep.robotlaser() : sweep.robotlaser() + sweep.flaser());
  }));
  ASSERT_THAT(log.entries, SizeIs(600));
  for (const LogEntry& entry : log.entries) ASSERT_EQ(entry.scan.angle_min, -1);
  EXPECT_EQ(log.skipped, 0);
}

TEST(Carmen, KeepsEveryScanOfALogThatChangesItsTag) {
  const auto line = [](int i, Sweep& sweep) { return i < 20 ? sweep.flaser() : sweep.robotlaser(); };
  EXPECT_THAT(read_text(log_of(40, line)).entries, SizeIs(40));
}

TEST(Carmen, TakesTheMountFromTheLinesBeforeTheParameters) {
  const Log log = read_text("PARAM robot_frontlaser_offset 0.5\n" + good_log(5));
  EXPECT_THAT(log.entries.at(0).scan.base_from_laser, is_pose(0.2, 0, 0));
}

TEST(Carmen, TakesTheMountFromTheParametersWhereTheLinesCannotGiveIt) {
  const std::string parameters =
      "PARAM robot_frontlaser_offset 0.5\nPARAM robot_frontlaser_side_offset -0.1 nohost 0\n"
      "PARAM robot_frontlaser_angular_offset 0.25 1 host 1\n";
  // One pose given twice; a corrected pose in a frame of its own; and one that drifts away from the odometry.
  for (const auto& [shift, drift] : {std::pair{0.0, 0.0}, {50, 0}, {0, 0.01}}) {
    const Pose2 correction{shift, drift, 0};
    const Log log = read_text(parameters + log_of(50, [&](int i, Sweep& sweep) {
                                sweep.laser = sweep.robot * Pose2{correction.x, correction.y * i, 0};
                                return sweep.flaser();
                              }));
    for (const LogEntry& entry : log.entries) ASSERT_THAT(entry.scan.base_from_laser, is_pose(0.5, -0.1, 0.25));
    EXPECT_THAT(log.warnings, ElementsAre(HasSubstr("took the mount (0.500, -0.100, 0.250) for 50 scans")));
  }
}

/// A log of 600 scans whose third beam meets a wall that recedes to `reach`, and whose first is `first_beam(i)`.
Log receding_wall(double reach, double declared, const std::function<double(int)>& first_beam) {
  return read_text(log_of(600, [&](int i, Sweep& sweep) {
    sweep.ranges = {first_beam(i), 1, reach * (0.4 + 0.001 * i)};
    return sweep.robotlaser(declared);
  }));
}

int returns_of_beam(const Log& log, int beam) {
  return std::count_if(log.entries.begin(), log.entries.end(),
                       [&](const LogEntry& entry) { return entry.scan.is_return(entry.scan.ranges[beam]); });
}

TEST(Carmen, NeverTakesNoReturnForADistance) {
  for (const double no_return : {81.91, 51.12, 50.0, 32.7, 8.19, 5.6, 4.095}) {
    for (const double declared : {no_return, 81.92}) {
      for (const int period : {1, 50, 1000}) {  // In every scan, now and then, or in the first alone.
        const Log log = receding_wall(0.9 * no_return, declared, [&](int i) { return i % period ? 0 : no_return; });
        EXPECT_EQ(returns_of_beam(log, 0), 0) << no_return << " declared as " << declared << " every " << period;
        EXPECT_GE(returns_of_beam(log, 2), period == 1000 ? 560 : 600);
      }
    }
  }
}

TEST(Carmen, KnowsNoReturnValuesThatVaryALittle) {
  EXPECT_EQ(returns_of_beam(receding_wall(30, 80, [](int i) { return i % 2 ? 50 : 51.2; }), 0), 0);
}

TEST(Carmen, AbsurdReadingsDoNotHideTheNoReturnValue) {
  const Log log = receding_wall(20, 80, [](int i) { return i == 3 ? 70 : i % 10 == 0 ? 1e30 : i % 7 ? 32.7 : NAN; });
  EXPECT_THAT(log.entries, SizeIs(600));
  EXPECT_EQ(returns_of_beam(log, 0), 0);
}

TEST(Carmen, KnowsAShortNoReturnValueThatManyBeamsRepeatEvenBesideWildReadings) {
  const Log log = read_text(log_of(40, [](int i, Sweep& sweep) {
    sweep.ranges = {2.5, 1, 2.5, 2.5, 2.49, 2.5, 2.5, i % 2 == 0 ? 65.53 : 2.5};
    return sweep.flaser();
  }));
  EXPECT_EQ(returns_of_beam(log, 0), 0);
  EXPECT_EQ(returns_of_beam(log, 4), 40);
}

TEST(Carmen, TakesTheRangeThatAParameterDeclares) {
  const Log log = read_text("PARAM robot_front_laser_max 2.5 0 host 0\n" + good_log(3));
  EXPECT_EQ(returns_of_beam(log, 1), 3);
  EXPECT_EQ(returns_of_beam(log, 2), 0);
}

TEST(Carmen, SkipsAStampThatIsOffByLessThanAMinute) {
  const Log log = read_text(log_of(20, [](int i, Sweep& sweep) {
    sweep.time += i == 0 ? -50 : i == 10 ? 15 : 0;
    return sweep.flaser();
  }));
  EXPECT_EQ(log.skipped, 2);
}

TEST(Carmen, KeepsAFarWallInALogWithoutNoReturns) {
  // The last 3% of the wall's range takes 30 scans.
  EXPECT_GE(returns_of_beam(receding_wall(20, 80, [](int) { return 1; }), 2), 560);
}

TEST(Carmen, SkipsCountsAndReportsOneBadLine) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"FLASER 3 1 x 2 0 0 0 0 0 0 1001 host 1", "'x' is not a number"},
           {"FLASER 2 1 2 2 0 0 0 0 0 0 1001 host 1", "10 fields follow the readings, not 9"},
           {"FLASER 99999999999 1 2 2 0 0 0 0 0 0 1001 host 1", "the count is '99999999999'"},
           {"FLASER -3 1 2 2 0 0 0 0 0 0 1001 host 1", "the count is '-3'"},
           {"FLASER 0 0 0 0 0 0 0 1001 host 1", "fewer than two beams"},
           {"FLASER 3 1 2 2 0 0 0 nan 0 0 1001 host 1", "'nan' is not a plausible coordinate"},
           {"FLASER 3 1 2 2 1e30 0 0 0 0 0 1001 host 1", "'1e30' is not a plausible coordinate"},
           {"FLASER 3 1 2 2 0 0 0 0 0 0 1e30 host 1", "'1e30' is not a plausible time"},
           {"FLASER", "cut short"},
           {"ROBOTLASER1 0 -90 180 90 80 0 0 3 1 2 2 0 0 0 0 0 0 0 0 0 0 0 0 1001 host 1", "angle in radians"},
           {"ROBOTLASER1 0 -1 2 0 80 0 0 3 1 2 2 0 0 0 0 0 0 0 0 0 0 0 0 1001 host 1", "between beams is 0"},
           {"ROBOTLASER1 0 -1 2 1 80 0 0 3 1 2 2 0 0 0 0 0 0 0 0 0 0 0 0 1001 host", "is not a number"},
           {"PARAM robot_frontlaser_offset nan", "'nan' is not a plausible offset"},
           {"ODOM 1 2 3 4", "'ODOM' does not start a whole CARMEN message"},
           {"\x00\xFF\x1B junk"s, "does not start a whole CARMEN message"},
           {"FLASER 3" + std::string(3'000'000, ' ') + "1", "does not start a whole CARMEN message"},
       }) {
    const Log log = read_text(good_log(2) + line + "\n" + Sweep(2).flaser());
    EXPECT_THAT(log.entries, SizeIs(3)) << cause;
    EXPECT_EQ(log.skipped, 1) << cause;
    EXPECT_THAT(log.warnings, ElementsAre(AllOf(HasSubstr("1 bad line"), HasSubstr("run.clf:3"), HasSubstr(cause))));
  }
}

TEST(Carmen, SkipsASpikeInOdometryOrTimeWhereverItStands) {
  for (const int at : {0, 1, 5, 8, 9}) {
    for (const StampedPose& spike : {StampedPose{0, {1000, 0, 0}}, {0, {0, 0, 3}}, {-1000, {}}}) {
      const Log log = read_text(log_of(10, [&](int i, Sweep& sweep) {
        if (i == at) {
          sweep.robot = sweep.robot * spike.pose;
          sweep.time += spike.time;
        }
        return sweep.flaser();
      }));
      EXPECT_THAT(log.entries, SizeIs(9));
      EXPECT_EQ(log.skipped, 1);
      EXPECT_THAT(log.warnings, ElementsAre(HasSubstr(fmt::format("run.clf:{}: the odometry or the time", at + 1))));
    }
  }
}

TEST(Carmen, KeepsEveryScanAroundALastingJump) {
  const auto line = [](int i, Sweep&) { return Sweep(i < 5 ? i : 10'000 + i).flaser(); };
  EXPECT_THAT(read_text(log_of(10, line)).entries, SizeIs(10));
}

TEST(Carmen, SkipsALastLineCutAnywhereBeforeItsLastField) {
  for (const std::string& last : {Sweep(3).flaser(), Sweep(3).robotlaser()}) {
    for (std::size_t length = 1; length <= last.rfind(' '); ++length) {
      const Log log = read_text(good_log(3) + last.substr(0, length));
      EXPECT_THAT(log.entries, SizeIs(3)) << last.substr(0, length);
      EXPECT_EQ(log.skipped, 1) << last.substr(0, length);
    }
  }
}

TEST(Carmen, OneDamagedByteCostsAtMostTwoScans) {
  const std::string good = log_of(20, [](int, Sweep& sweep) { return sweep.robotlaser(); });
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::string text = good;
    text[random() % text.size()] = "09e-. \n\xFF"[random() % 9];
    const Log log = read_text(text);
    ASSERT_GE(log.entries.size(), 18) << text;  // A lost line end joins two scans.
    for (const LogEntry& entry : log.entries) ASSERT_LT(distance(entry.odom_from_base, {}), 5) << text;
  }
}

TEST(Carmen, ReadsEveryCompression) {
  for (const char* filter : {"gzip", "bzip2", "xz", "zstd", "lz4"}) {
    const Log log = read_text(compressed(good_log(300), filter));
    EXPECT_THAT(log.entries, SizeIs(300)) << filter;
    EXPECT_EQ(log.skipped, 0) << filter;
  }
}

TEST(Carmen, ReadsACutOffStreamAsFarAsItIsWhole) {
  const std::string whole = compressed(good_log(10'000), "gzip");
  const Log log = read_text(whole.substr(0, whole.size() / 2));
  EXPECT_THAT(log.entries, SizeIs(AllOf(testing::Gt(3000), testing::Lt(6000))));
  EXPECT_EQ(log.skipped, 1);
  EXPECT_THAT(log.warnings, ElementsAre(HasSubstr("cut off")));
}

TEST(Carmen, ProgressFollowsTheScansHandedOut) {
  const Scratch scratch;
  CarmenReader reader(scratch.write("run.clf", log_of(100, [](int, Sweep&) { return Sweep(0).flaser(); })));
  for (int i = 0; i <= 100; ++i, reader.next()) EXPECT_NEAR(reader.progress(), i / 100.0, 1e-9);
}

TEST(Carmen, RefusesAFileWithNoScans) {
  EXPECT_THAT([] { read_log("gone.clf"); }, is_refused_with("gone.clf", "No such file", "a CARMEN log"));
  EXPECT_THAT([] { read_text(""); }, is_refused_with("run.clf", "is empty"));
  for (const std::string& text :
       {"ODOM 0 0 0 0 0 0 1 host 1\n"s, "#ROSBAG V2.0\nE\x00\x00\x00"s, "P5 1 1 255\n\xFE"s, compressed("", "gzip")}) {
    EXPECT_THAT([&] { read_text(text); }, is_refused_with("run.clf", "no usable scan", "FLASER or ROBOTLASER1"));
  }
  EXPECT_THAT([] { read_text(compressed(good_log(300), "bzip2").substr(0, 200)); }, is_refused_with("cut off"));
}

TEST(Carmen, ReadsBackWhatItWrites) {
  const LogEntry entry{{12.3456789, {0.2, -0.1, 3}, -2, 0.125, 0, 2.75f, {1.5, NAN, 2.25, 99}}, {4, 5, -1}};
  std::ostringstream out;
  write_carmen(out, entry);
  EXPECT_THAT(
      read_text(out.str()).entries,
      ElementsAre(testing::FieldsAre(testing::FieldsAre(12.3456789, is_pose(0.2, -0.1, 3), -2, 0.125, 0, 2.75,
                                                        ElementsAre(1.5, 2.75, 2.25, 2.75), is_pose(0, 0, 0), 0),
                                     is_pose(4, 5, -1))));
}

TEST(Carmen, ReadsTheRadishLogsWhole) {
  SKIP_WITHOUT_DATA();
  struct Known {
    const char* file;
    std::size_t scans, no_returns;  // Counted in the text by a separate script.
    double mount_x, last_bearing;
  };
  for (const Known& known : {Known{"intel/intel.clf.bz2", 13631, 68313, 0, 89},
                             {"fr079/fr079.clf.bz2", 4934, 36881, -0.04, 89.5},
                             {"csail/csail.clf.bz2", 1988, 23711, 0, 90}}) {
    SCOPED_TRACE(known.file);
    const Log log = read_log(data / "localization" / known.file);
    ASSERT_EQ(log.entries.size(), known.scans);
    EXPECT_THAT(log.warnings, IsEmpty());

    std::size_t no_returns = 0;
    for (const LogEntry& entry : log.entries) {
      for (const float range : entry.scan.ranges) no_returns += entry.scan.is_return(range) ? 0 : 1;
    }
    EXPECT_EQ(no_returns, known.no_returns);
    const Scan& scan = log.entries[0].scan;
    EXPECT_THAT(scan.base_from_laser, is_pose(known.mount_x, 0, 0));
    EXPECT_NEAR(scan.bearing(scan.ranges.size() - 1), known.last_bearing * degree, 1e-9);
  }
}

}  // namespace
}  // namespace myriad::test
