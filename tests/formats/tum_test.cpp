#include "myriad/formats/tum.hpp"

#include "support/files.hpp"

namespace myriad::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::StartsWith;

constexpr double pi = std::numbers::pi;

std::vector<StampedPose> read_text(const std::string& text) { return read_tum(Scratch().write("path.tum", text)); }

std::string written(const StampedPose& stamped) {
  std::ostringstream out;
  write_tum(out, stamped);
  return out.str();
}

TEST(Tum, ReadsAFileHoweverItWasSaved) {
  for (const char* text : {
           "2.5 1 -2 0 0 0 0.7071 0.7071\n1.5 3 4 0 0 0 0 1\n",
           "\xEF\xBB\xBF# poses\r\n\r\n2.5\t1\t-2\t0\t0\t0\t0.7071\t0.7071 # first\r\n  1.5  3 4 0 0 0 0 1",
           "Run 3\ntime,x,y,z,qx,qy,qz,qw\n2.5, 1, -2, 0, 0, 0, 0.7071, 0.7071\n,,,,,,,\n1.5,3,4,0,0,0,0,1\n",
           "\"2.5\";+1;-2e0;0;0;0;-0.7071;-0.7071\n1.5;3;4;0;0;0;0;1\n",
       }) {
    EXPECT_THAT(read_text(text), ElementsAre(FieldsAre(2.5, FieldsAre(1, -2, DoubleNear(pi / 2, 1e-12))),
                                             FieldsAre(1.5, FieldsAre(3, 4, 0))))
        << text;
  }
}

TEST(Tum, TakesTheHeadingOfATiltedPose) {
  // A quarter turn about z after a roll of half a turn.
  EXPECT_NEAR(read_text("0 0 0 0 0.7071 0.7071 0 0")[0].pose.yaw, pi / 2, 1e-12);
}

TEST(Tum, RefusesABadRowWithItsLine) {
  for (const auto& [row, message] : std::vector<std::pair<std::string, std::string>>{
           {"1 2 3", "has 3 fields"},
           {"1,5 2 3 0 0 0 0 1", "a point as the decimal mark"},
           {"1 nan 3 0 0 0 0 1", "'nan' is not a finite number"},
           {"1 2m 3 0 0 0 0 1", "'2m' is not a finite number"},
           {"1 2 3 0 0 0 0 0", "the quaternion has length 0"},
       }) {
    const std::string text = "# poses\n" + row + "\n1 2 3 0 0 0 0 1\n";
    EXPECT_THAT([&] { read_text(text); }, is_refused_with("path.tum:2", message));
  }
}

TEST(Tum, RefusesAFileThatIsNoTrajectory) {
  EXPECT_THAT([] { read_text(""); }, is_refused_with("is empty"));
  EXPECT_THAT([] { read_text("# nothing\n"); }, is_refused_with("holds no poses"));
  EXPECT_THAT([] { read_text("\xFF\xFE#"); }, is_refused_with("UTF-16"));
  EXPECT_THAT([] { read_text("t x y z qw qx qy qz\n1 2 3 0 1 0 0 0\n"); }, is_refused_with("headed 'qw'"));
}

TEST(Tum, WritesEightFieldsWithWLast) {
  EXPECT_EQ(written({1.5, {2, -3, pi / 3}}), "1.500000 2.000000 -3.000000 0 0 0 0.500000000 0.866025404\n");
}

TEST(Tum, WritesAStampDigitForDigit) {
  for (const std::string stamp : {"976052857.337530", "1134864642.914187", "1211.720330", "12.123456789"}) {
    EXPECT_THAT(written({std::stod(stamp), {}}), StartsWith(stamp + " "));
  }
  EXPECT_THAT(written({0.1 + 0.2, {}}), StartsWith("0.300000 "));
}

TEST(Tum, ReadsARealReference) {
  SKIP_WITHOUT_DATA();
  const auto poses = read_tum(data / "localization/intel/reference.tum");
  ASSERT_EQ(poses.size(), 910);
  EXPECT_THAT(poses[0], FieldsAre(976052890.244111, FieldsAre(DoubleNear(0.600, 1e-3), DoubleNear(-0.032, 1e-3),
                                                              DoubleNear(-0.3547, 1e-4))));
}

}  // namespace
}  // namespace myriad::test
