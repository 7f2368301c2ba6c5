#include "geometry/joint_error.hpp"

#include "support/files.hpp"

namespace myriad::test {
namespace {

using Eigen::Vector3d;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::IsNan;
using testing::Pair;

const Vector3d gap = Vector3d::Constant(std::nan(""));

/// Every joint stays at the origin.
JointErrors score(const std::vector<double>& times, const JointTable& reference) {
  const Vector3d origin = Vector3d::Zero();
  const Posture still{origin, {3, Eigen::Quaterniond::Identity()}};
  const Animation animation{{{"pelvis", -1, origin}, {"left_knee", 0, origin}, {"right_wrist", 0, origin}},
                            {times.size(), still}};
  return joint_errors(animation, times, reference);
}

/// Ten rows a second.
JointTable knee_at(const std::vector<double>& heights) {
  JointTable table{{"left_knee"}, {}, {}};
  for (const double height : heights) {
    table.times.push_back(0.1 * table.times.size());
    table.frames.push_back({Vector3d(0, 0, height)});
  }
  return table;
}

TEST(JointErrors, AveragesOverTheLimbJointsThatTheReferenceHas) {
  const JointTable reference{{"left_knee", "pelvis", "right_wrist"},
                             {0, 1, 2},
                             {{{3, 4, 0}, {9, 9, 9}, {0, 0, 1}}, {{0, 3, 0}, {9, 9, 9}, gap}, {gap, {9, 9, 9}, gap}}};
  const JointErrors errors = score({0, 1, 2}, reference);
  EXPECT_THAT(errors.frames, ElementsAre(3, 3, IsNan()));
  EXPECT_THAT(errors.joints, ElementsAre(Pair("right_wrist", 1), Pair("left_knee", 4)));
  EXPECT_EQ(errors.mean, 3);
}

TEST(JointErrors, MatchesTheNearestRowWithinHalfAFrame) {
  JointTable reference = knee_at({1, 2, 3, 4});
  reference.times.back() = 0.9;
  EXPECT_THAT(score({0, 0.04, 0.06, 0.24, 0.26, 0.86, 0.96}, reference).frames,
              ElementsAre(1, 1, 2, 3, IsNan(), 4, IsNan()));
}

TEST(JointErrors, TimesTheLongestLoss) {
  const JointTable reference = knee_at({0.3, 0.1, 0.3, std::nan(""), 0.3, 0.19, 0.3, 0.3});
  EXPECT_THAT(score(reference.times, reference).longest_limb_loss, testing::DoubleNear(0.3, 1e-12));
  EXPECT_THAT(score({0, 0.1}, knee_at({0.1, 0.1})).longest_limb_loss, DoubleEq(0));
}

TEST(JointErrors, RefusesAReferenceThatMatchesNothing) {
  EXPECT_THAT([] { score({0}, {{"C7"}, {0}, {{Vector3d::Zero()}}}); }, is_refused_with("share no shoulder"));
  EXPECT_THAT([] { score({5, 6}, knee_at({1, 2})); }, is_refused_with("no joint at the time of any frame"));
}

}  // namespace
}  // namespace myriad::test
