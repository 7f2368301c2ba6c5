#include "report/events.hpp"

#include "report/ellipse.hpp"
#include "report/fixtures.hpp"

namespace myriad {
namespace {

using Kind = RunEvent::Kind;
using testing::ElementsAre;

/// A robot that drives along x at 0.5 m/s, and scans ten times a second.
class EventsTest : public testing::Test {
 protected:
  void drive(int scans, Status status, bool relocated = false) {
    for (int i = 0; i < scans; ++i, ++scan) {
      const Pose2 driven{0.05 * scan, 0};
      finder.add({clock + 0.1 * scan,
                  {.map_from_base = {driven.x, y}, .status = status, .relocated = relocated},
                  Pose2{576, 3, 2} * driven});
    }
  }

  void relocate(double to, Status status) {
    y = to;
    drive(1, status, true);
  }

  std::vector<Kind> kinds() const {
    std::vector<Kind> kinds;
    for (const RunEvent& event : finder.events().listed) kinds.push_back(event.kind);
    return kinds;
  }

  EventFinder finder;
  int scan = 0;
  double clock = 1e9, y = 0;
};

TEST_F(EventsTest, MeasuresALossFromItsStartUntilTheRobotIsTrackedAgain) {
  drive(10, Status::ambiguous);
  drive(40, Status::tracking);
  drive(20, Status::lost);
  EXPECT_EQ(finder.open_loss().value().scan, 50);
  relocate(30, Status::ambiguous);
  y = 12;
  drive(9, Status::ambiguous);
  drive(1, Status::tracking);

  ASSERT_THAT(kinds(), ElementsAre(Kind::first_fix, Kind::lost, Kind::found_again));
  const std::vector<RunEvent> events = finder.events().listed;
  EXPECT_NEAR(events[0].at.metres, 0.5, 1e-6);
  EXPECT_FALSE(events[0].jump);
  EXPECT_NEAR(events[1].at.seconds, 5, 1e-6);
  EXPECT_NEAR(events[2].took.value().seconds, 3, 1e-6);
  EXPECT_NEAR(events[2].took.value().metres, 1.5, 1e-6);
  EXPECT_NEAR(events[2].jump.value(), 12, 1e-6);
  EXPECT_FALSE(finder.open_loss());
}

TEST_F(EventsTest, CountsBriefLossesAndMakesOneOfAFlicker) {
  for (int i = 0; i < 3; ++i) drive(30, Status::tracking), drive(2, Status::lost);
  drive(30, Status::tracking);
  for (int i = 0; i < 500; ++i) drive(1, Status::lost), drive(1, Status::tracking);
  ASSERT_THAT(kinds(), ElementsAre(Kind::first_fix, Kind::lost, Kind::found_again));
  EXPECT_NEAR(finder.events().listed[2].took.value().seconds, 99.9, 1e-6);
  EXPECT_EQ(finder.events().remainder(3), "3 losses of under a second");
}

TEST_F(EventsTest, NeverPassesOverARelocation) {
  drive(3, Status::lost);
  relocate(4, Status::tracking);
  drive(30, Status::tracking);
  relocate(10, Status::tracking);
  drive(30, Status::tracking);
  drive(1, Status::lost);
  relocate(0, Status::tracking);
  ASSERT_THAT(kinds(), ElementsAre(Kind::first_fix, Kind::relocated, Kind::lost, Kind::found_again));
  EXPECT_NEAR(finder.events().listed[0].jump.value(), 4, 1e-6);
  EXPECT_NEAR(finder.events().listed[1].jump.value(), 6, 1e-6);
}

TEST_F(EventsTest, KeepsTheFirstFewAndCountsTheRestThoughTheClockIsSetBack) {
  for (int i = 0; i < 100; ++i) {
    drive(1, Status::tracking);
    clock -= 1000;
    drive(30, Status::tracking);
    drive(15, Status::lost);
  }
  EXPECT_EQ(finder.events().listed.size(), 50);
  EXPECT_EQ(finder.events().remainder(10), "190 more events");
}

TEST(Ellipse, HoldsWhatIsWithinTheChiSquaredBound) {
  // Deviations of 2 along the diagonal and 1 across it. The 95% point of chi-squared with 2 degrees is 5.991.
  Eigen::Matrix3d covariance;
  covariance << 2.5, 1.5, 0, 1.5, 2.5, 0, 0, 0, 1;
  const Ellipse ellipse = position_ellipse(covariance);
  const double edge = std::sqrt(5.991 / 2);
  for (const double scale : {0.99, 1.01}) {
    EXPECT_EQ(ellipse.holds(2 * edge * scale, 2 * edge * scale), scale < 1);
    EXPECT_EQ(ellipse.holds(edge * scale, -edge * scale), scale < 1);
  }
}

}  // namespace
}  // namespace myriad
