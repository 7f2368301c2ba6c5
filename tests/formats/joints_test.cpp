#include "myriad/formats/joints.hpp"

#include "support/files.hpp"

namespace myriad::test {
namespace {

using Eigen::Vector3d;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsNan;

const Vector3d z_up = Vector3d::UnitZ();
const std::vector<double> times{0.5, 0.52};

auto is_at(double x, double y, double z) {
  return ElementsAre(DoubleNear(x, 1e-9), DoubleNear(y, 1e-9), DoubleNear(z, 1e-9));
}
auto is_missing() { return ElementsAre(IsNan(), IsNan(), IsNan()); }

JointTable read_text(const std::string& text, const Vector3d& up = z_up) {
  return read_joints(Scratch().write("joints", text), up);
}

/// The pelvis is at (1, 2, 3), and half a turn about z takes the toe from one side of it to the other.
Animation two_bones() {
  const auto still = Eigen::Quaterniond::Identity();
  return {{{"pelvis", -1, {0, 0, 0}}, {"left_big_toe", 0, {0.25, 0.25, -1}}},
          {{{1, 2, 3}, {still, still}}, {{1, 2, 3}, {Eigen::Quaterniond(0, 0, 0, 1), still}}}};
}

std::string as_trc(const Vector3d& up) {
  std::ostringstream out;
  write_trc(out, two_bones(), times, 50, up);
  return out.str();
}

std::string as_csv(const Animation& animation) {
  std::ostringstream out;
  write_joints_csv(out, animation, times, std::array{Status::tracking, Status::lost}, 50);
  return out.str();
}

std::string trc(const std::string& unit, const std::string& names, const std::string& rows) {
  return "PathFileType\t4\t(X/Y/Z)\ta.trc\r\nDataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\r\n50\t50\t2\t2\t" +
         unit + "\r\nFrame#\tTime\t" + names + "\r\n\t\tX1\tY1\tZ1\tX2\tY2\tZ2\r\n" + rows;
}

TEST(Joints, WritesCsvInTheCalibrationsFrame) {
  EXPECT_EQ(as_csv(two_bones()),
            "frame,time,status,pelvis_x,pelvis_y,pelvis_z,left_big_toe_x,left_big_toe_y,left_big_toe_z\n"
            "25,0.500000,tracking,1.00000,2.00000,3.00000,1.25000,2.25000,2.00000\n"
            "26,0.520000,lost,1.00000,2.00000,3.00000,0.75000,1.75000,2.00000\n");
}

TEST(Joints, KeepsAnyNameAsTextInOneCell) {
  Animation animation = two_bones();
  animation.bones[0].name = "a,\"b\"";
  animation.bones[1].name = "=1+1";
  EXPECT_THAT(read_text(as_csv(animation)).names, ElementsAre("a,\"b\"", "'=1+1"));
}

TEST(Joints, WritesTrcAsPose2SimDoes) {
  EXPECT_EQ(as_trc(z_up),
            "PathFileType\t4\t(X/Y/Z)\tjoints.trc\n"
            "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate\tOrigDataStartFrame\tOrigNumFrames\n"
            "50\t50\t2\t2\tm\t50\t26\t2\n"
            "Frame#\tTime\tHip\t\t\tLBigToe\t\t\n"
            "\t\tX1\tY1\tZ1\tX2\tY2\tZ2\n\n"
            "26\t0.500000\t2.00000\t3.00000\t1.00000\t2.25000\t2.00000\t1.25000\n"
            "27\t0.520000\t2.00000\t3.00000\t1.00000\t1.75000\t2.00000\t0.75000\n");
}

TEST(Joints, TurnsAnyUpAxisToYWithoutMirroring) {
  const auto handedness = [](const JointTable& table) {
    return table.frames[0][0].cross(table.frames[0][1]).dot(table.frames[1][1]);
  };
  for (int i = 0; i < 6; ++i) {
    const Vector3d up = Vector3d::Unit(i / 2) * (i % 2 == 0 ? 1 : -1);
    const JointTable in_world = read_text(as_trc(up), up), as_written = read_text(as_trc(up), Vector3d::UnitY());
    EXPECT_THAT(in_world.names, ElementsAre("pelvis", "left_big_toe"));
    EXPECT_THAT(in_world.frames[1][1], is_at(0.75, 1.75, 2));
    EXPECT_EQ(as_written.frames[0][0].y(), up.dot(Vector3d(1, 2, 3)));
    EXPECT_NEAR(handedness(in_world), 0.5, 1e-9);
    EXPECT_NEAR(handedness(as_written), handedness(in_world), 1e-9);
  }
}

TEST(Joints, ReadsTrcUnitsAndGaps) {
  for (const auto& [unit, metres] : {std::pair{"m", 1.0}, {"cm", 0.01}, {"MM", 0.001}}) {
    const JointTable table = read_text(
        trc(unit, "RKnee\t\t\tLKnee", "1\t4\t\t\t\t1\t2\t3\t\r\n2\t4.5\t1\t2\t3\r\n3\t5\t0\t0\t0\tNaN\t2\t3\r\n\r\n"));
    ASSERT_THAT(table.times, ElementsAre(0, 0.5, 1));
    const auto point = is_at(3 * metres, metres, 2 * metres);
    EXPECT_THAT(table.frames, ElementsAre(ElementsAre(is_missing(), point), ElementsAre(point, is_missing()),
                                          ElementsAre(is_missing(), is_missing())));
  }
}

TEST(Joints, KnowsOtherProgramsNames) {
  EXPECT_THAT(
      read_text(trc("m", "RShoulder\tmidHip\tAnn:L_Elbow\tknee_r\tLeftAnkle\tR.HJC\tRHip\tr_knee_study\tC7", "1\t0"))
          .names,
      ElementsAre("right_shoulder", "pelvis", "left_elbow", "right_knee", "left_ankle", "right_hip", "RHip",
                  "r_knee_study", "C7"));
}

TEST(Joints, ReadsCsvHoweverItWasSaved) {
  for (const char* text : {
           "frame,time,status,left_knee_x,left_knee_y,left_knee_z\n0,1,lost,1.5,-2,3\n1,1.25,lost,,,\n",
           "\xEF\xBB\xBFTake 3, "
           "Monday;;;\r\n;;;\r\nTime;LEFT_KNEE_X;LEFT_KNEE_Y;LEFT_KNEE_Z\r\n1;1,5;-2;3\r\n;;;\r\n1,25;#N/A;;",
           "# joints\r\"LKnee_z\"\t\"LKnee_y\"\t\"LKnee_x\"\t\"time\"\r 3 \t-2E+00\t\"+1.5\"\t1\rnan\tnan\tnan\t1.25\r",
       }) {
    SCOPED_TRACE(text);
    const JointTable table = read_text(text);
    EXPECT_THAT(table.names, ElementsAre("left_knee"));
    EXPECT_THAT(table.times, ElementsAre(0, 0.25));
    EXPECT_THAT(table.frames, ElementsAre(ElementsAre(is_at(1.5, -2, 3)), ElementsAre(is_missing())));
  }
}

TEST(Joints, NamesTheLineAndTheFault) {
  const std::string header = "time,a_x,a_y,a_z\n";
  const std::pair<std::string, std::string> cases[] = {
      {header + "0,1,2,3\n\n1,1,two,3\n", ":4: column 3 is 'two'"},
      {header + "0,1,inf,3\n", ":2: column 3 is 'inf'"},
      {header + "0,1,2,3\n0,1,2,3\n", ":3: the time is '0'"},
      {header + ",1,2,3\n", ":2: the time is ''"},
      {header + "0,1,5,2,5,3,5\n", ":2: has more cells than the header"},
      {header + "0,1,2,3\n1,1,2", ":3: has fewer cells than the header"},
      {header, "no rows"},
      {"time,a_x,a_y\n0,1,2\n", ":1: has 'a_x' but no 'a_z'"},
      {"time,a_x,a_y,a_z,A_x\n", "two columns are titled 'a_x'"},
      {"frame,a_x,a_y,a_z\n0,1,2,3\n", "names a time and joints"},
      {"\xFF\xFEt", "UTF-16"},
      {trc("in", "A", "1\t0"), ":3: Units is 'in'"},
      {trc("m", "\t\t\tB", "1\t0"), ":4: the marker in column 3 has no name"}};
  for (const auto& entry : cases) EXPECT_THAT([&] { read_text(entry.first); }, is_refused_with(entry.second));
}

}  // namespace
}  // namespace myriad::test
