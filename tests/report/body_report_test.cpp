#include "report/body_report.hpp"

#include "geometry/joint_error.hpp"
#include "report/body_fixtures.hpp"
#include "report/fixtures.hpp"
#include "report/joint_angles.hpp"

namespace myriad {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const Eigen::Vector3d up = Eigen::Vector3d::UnitY();

std::string html_of(const BodyMotion& motion, const JointErrors* errors = nullptr,
                    const std::vector<Camera>& cameras = test::ring(2)) {
  BodyReport report(cameras, up);
  const std::vector<View> views(cameras.size());
  for (std::size_t frame = 0; frame < motion.times.size(); ++frame) report.add_views(frame, views);
  Page page("", "");
  report.add_to(page, motion, errors);
  return page.html();
}

TEST(JointAngles, AreThoseByWhichHingesWereTurnedHoweverTheBodyLies) {
  Animation animation = test::standing(2).animation;
  auto& rotations = animation.frames[1].rotations;
  rotations[0] = Eigen::AngleAxisd(2, Eigen::Vector3d(1, 2, 3).normalized());
  rotations[2] = Eigen::AngleAxisd(-std::numbers::pi / 6, Eigen::Vector3d::UnitX());
  rotations[3] = Eigen::AngleAxisd(std::numbers::pi * 2 / 3, Eigen::Vector3d::UnitX());
  const JointAngle &knee = joint_angles[0], &hip = joint_angles[1];

  EXPECT_THAT(measure(knee, "left", animation), ElementsAre(DoubleNear(0, 1e-9), DoubleNear(120, 1e-9)));
  EXPECT_THAT(measure(hip, "left", animation), ElementsAre(DoubleNear(0, 1e-9), DoubleNear(30, 1e-9)));
  EXPECT_THAT(measure(hip, "right", animation), testing::Each(DoubleNear(0, 1e-9)));
  EXPECT_THAT(measure(knee, "right", animation), testing::IsEmpty());
}

TEST(BodyReport, KeepsAFewEvenlySpreadStillsOfAClipOfAnyLength) {
  BodyReport report(test::ring(2), up);
  const std::vector<View> views(2);
  for (std::size_t frame = 0; frame < 3000; ++frame) {
    report.add_views(frame, views);
    const std::vector<std::size_t> kept = report.still_frames();
    ASSERT_LE(kept.size(), 6);
    ASSERT_GE(kept.size(), std::min<std::size_t>(frame + 1, 4));
    ASSERT_GE(4 * kept.back(), 3 * frame);
    for (std::size_t i = 1; i < kept.size(); ++i) ASSERT_EQ(kept[i], i * kept[1]);
  }
}

TEST(BodyReport, ShowsOnlyWhatTheRunHas) {
  const std::string html = html_of(test::standing(1));
  EXPECT_EQ(test::count(html, "data:image/jpeg"), 1 + 2);
  EXPECT_THAT(html, HasSubstr(">Knees<"));
  for (const char* absent : {">Elbows<", ">Error<", "ambiguous"}) EXPECT_THAT(html, Not(HasSubstr(absent)));
}

TEST(BodyReport, TabulatesAgreementStretchesAndErrors) {
  BodyMotion motion = test::standing(100);
  for (int i = 0; i < 100; ++i) motion.agreement[i] = {static_cast<float>(i) / 100, i < 25 ? 0.8F : NAN};
  std::fill_n(motion.statuses.begin() + 10, 5, Status::lost);
  std::fill_n(motion.statuses.begin() + 15, 2, Status::ambiguous);
  const JointErrors errors{
      std::vector(100, 0.03), {{"left_hip", 0.02}, {"right_hip", 0.04}, {"right_knee", 0.03}}, 0.03};

  const std::string html = html_of(motion, &errors);
  for (const char* row : {"cam0</td><td>100%</td><td>50%</td><td>5%<", "cam1</td><td>25%</td><td>80%</td><td>80%<",
                          "lost</td><td>0.20</td><td>0.28</td><td>5<", "ambiguous</td><td>0.30</td><td>0.32</td><td>2<",
                          "hip</td><td>20 mm</td><td>40 mm<", "knee</td><td>-</td><td>30 mm<", "mean, 30 mm"}) {
    EXPECT_THAT(html, HasSubstr(row));
  }
}

TEST(BodyReport, ShowsCameraNamesAsText) {
  std::vector<Camera> cameras = test::ring(2);
  cameras[0].name = "<b>caméra {0}";
  const std::string html = html_of(test::standing(2), nullptr, cameras);
  EXPECT_THAT(html, Not(HasSubstr("<b>")));
  EXPECT_EQ(test::count(html, "&lt;b&gt;caméra {0}"), 3);
}

TEST(BodyReport, DoesNotGrowWithAClipWhoseStatusFlickers) {
  const auto size_for = [](std::size_t frames) {
    BodyMotion motion = test::standing(frames);
    for (std::size_t i = 0; i < frames; i += 2) motion.statuses[i] = Status::lost;
    return html_of(motion).size();
  };
  EXPECT_LT(size_for(8000), 1.2 * size_for(2000));
}

}  // namespace
}  // namespace myriad
