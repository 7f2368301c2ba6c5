#include "report/localization_report.hpp"

#include "report/fixtures.hpp"

namespace myriad {
namespace {

using testing::HasSubstr;
using testing::Not;

class LocalizationReportTest : public testing::Test {
 protected:
  /// One update a second, with odometry that is right but in a frame of its own.
  void add(Pose2 pose, Status status, bool relocated = false, std::vector<RivalPose> rivals = {}) {
    PoseEstimate estimate{pose, 1e-3 * Eigen::Matrix3d::Identity(), status, 5000, 2000, true};
    estimate.relocated = relocated;
    estimate.rivals = std::move(rivals);
    report.add({1e9 + scans++, estimate, Pose2{576, 3, 2} * pose, 1.5});
    if (!report.wants_cloud()) return;
    report.add_cloud(std::vector(10, pose));
    ++clouds;
  }

  std::string html() const {
    Page page("", "");
    report.add_to(page, matches);
    return page.html();
  }

  /// The picture of the path, without its legend.
  std::string picture() const { return html().substr(0, html().find("<figcaption>")); }

  OccupancyGrid map = test::room();
  LocalizationReport report{map};
  std::vector<Match> matches;
  int scans = 0, clouds = 0;
};

TEST_F(LocalizationReportTest, ShowsTheMapAloneWithoutScans) {
  EXPECT_EQ(test::count(html(), "<figure>"), 1);
  EXPECT_THAT(html(), HasSubstr("data:image/png;base64,iVBOR"));
}

TEST_F(LocalizationReportTest, PlotsErrorOnlyWithAReference) {
  add({1, 1}, Status::tracking);
  EXPECT_THAT(html(), testing::AllOf(Not(HasSubstr("Position error")), HasSubstr("Position uncertainty")));
  add({2, 1}, Status::tracking);
  matches.push_back({.estimate = 1, .reference = {2, 1.1}, .error = 0.1F});
  EXPECT_THAT(html(), testing::AllOf(HasSubstr("Position error"), HasSubstr(">0.1<")));
}

TEST_F(LocalizationReportTest, DoesNotJoinThePathAcrossAnAmbiguousStretch) {
  for (int x = 1; x <= 8; ++x) add({x * 1.0, 1}, x == 4 || x == 5 ? Status::ambiguous : Status::tracking);
  const std::string path = test::path_steps(picture(), "#2563eb");
  EXPECT_EQ(test::count(path, "M"), 2);
  EXPECT_EQ(test::count(path, "L"), 4);
}

TEST_F(LocalizationReportTest, DoesNotJoinThePathAcrossARelocation) {
  for (int x = 1; x <= 6; ++x) add({x * 1.0, x < 4 ? 1.0 : 4.0}, Status::tracking, x == 4);
  const std::string path = test::path_steps(picture(), "#2563eb");
  EXPECT_EQ(test::count(path, "M"), 2);
  EXPECT_EQ(test::count(path, "L"), 4);
}

TEST_F(LocalizationReportTest, ShowsALossInItsOwnColourAndNumbersItsEventsOnTheMap) {
  using enum Status;
  for (const Status status : {ambiguous, tracking, tracking, lost, lost, ambiguous, tracking})
    add({scans + 1.0, 1}, status);
  EXPECT_EQ(test::corners(test::path_steps(picture(), R"(#ef4444" stroke-width="4")")).size(), 2);
  EXPECT_EQ(test::corners(test::path_steps(picture(), "#f59e0b")).size(), 2);
  EXPECT_THAT(picture(), HasSubstr(">3</text>"));
  EXPECT_THAT(html(), testing::AllOf(HasSubstr("<td>3. found again</td><td>6.0</td><td>7.0</td><td>1.0</td><td>3.0<"),
                                     HasSubstr(R"(fill="#ef4444")"), HasSubstr(R"(fill="#f59e0b")")));
}

TEST_F(LocalizationReportTest, ShowsTheHeaviestRivalsOfAFewStretchesOfDoubt) {
  for (const double weight : {0.11, 0.45, 0.12, 0.44, 0.43, 0.13, 0.42, 0.14}) {
    for (const double share : {0.5, 1.0, 0.99}) add({1, 1}, Status::ambiguous, false, {{{8, 3}, share * weight}});
    add({1, 1}, Status::tracking);
  }
  EXPECT_EQ(test::count(html(), "%</text>"), 4);
  for (const char* label : {">45%<", ">44%<", ">43%<", ">42%<"}) EXPECT_THAT(html(), HasSubstr(label));
}

TEST_F(LocalizationReportTest, AlignsOdometryAtTheFirstTrackingPose) {
  add({9, 4, 3}, Status::ambiguous);
  for (int x = 1; x <= 3; ++x) add({x * 1.0, 1, 0.5}, Status::tracking);
  EXPECT_EQ(test::path_steps(picture(), "#db2777"), test::path_steps(picture(), "#2563eb"));
}

TEST_F(LocalizationReportTest, AsksForFewCloudsAndShowsThePriorAndTheSettledOne) {
  report.add_prior(std::vector<Pose2>(10), 1'000'000);
  for (int i = 0; i < 10'000; ++i) add({1, 1}, i < 3000 ? Status::ambiguous : Status::tracking);
  EXPECT_LE(clouds, 16);
  EXPECT_EQ(test::count(html(), " particles</span>"), 4);
  EXPECT_THAT(html(), testing::AllOf(HasSubstr("first scan\n1M particles"), HasSubstr("3015.0 s, tracking\n5k")));
}

TEST_F(LocalizationReportTest, SurvivesWildPosesAndEmptyClouds) {
  report.add_prior({}, 0);
  for (const double x : {1.0, 1e30, gap.x, 2.0}) {
    add({x, 1}, Status::tracking);
    matches.push_back({.estimate = matches.size(), .reference = {1, 1}, .error = static_cast<float>(x - 1)});
  }
  EXPECT_EQ(test::corners(test::path_steps(picture(), "#2563eb")).size(), 3);
  EXPECT_THAT(html(), Not(testing::ContainsRegex("[ML \"-](nan|inf)")));
}

}  // namespace
}  // namespace myriad
