#include "cli/localize_tally.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

namespace myriad {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Guess {
  Status status;
  double error;
};

/// A scan and a metre a second, with a deviation of 0.1 m.
LocalizeTally tally_of(const std::vector<Guess>& guesses) {
  std::vector<StampedPose> truth;
  truth.reserve(guesses.size());
  for (std::size_t i = 0; i < guesses.size(); ++i) truth.push_back({1.0 * i, {1.0 * i, 0}});
  LocalizeTally tally(truth);
  for (std::size_t i = 0; i < guesses.size(); ++i) {
    ScanRecord record{truth[i].time,
                      {{truth[i].pose.x, guesses[i].error}, 0.01 * Eigen::Matrix3d::Identity(), guesses[i].status},
                      truth[i].pose};
    tally.add(record, {.base_from_laser = {}, .ranges = {1}});
  }
  return tally;
}

TEST(LocalizeTally, TellsTheErrorOfTrackingPosesFromTheRest) {
  using enum Status;
  const LocalizeTally tally = tally_of({{ambiguous, 9},
                                        {tracking, 0.1},
                                        {tracking, 0.3},
                                        {tracking, 5},
                                        {lost, 5},
                                        {lost, 7},
                                        {tracking, 0.2},
                                        {tracking, 0}});
  const Json json = tally.json();
  EXPECT_EQ(json["lost_share"], 0.25);
  EXPECT_EQ(json["ambiguous_share"], 0.125);
  EXPECT_EQ(json["error"]["max"], 9);
  EXPECT_EQ(json["error_from_first_fix"]["max"], 7);
  EXPECT_EQ(json["error_while_tracking"]["max"], 5);
  EXPECT_EQ(json["wrong_tracking_share"], 0.2);
  EXPECT_EQ(json["inside_ellipse_share"], 0.375);
  ASSERT_EQ(json["events"].size(), 3);
  EXPECT_EQ(json["events"][2]["took"]["metres"], 2);
  EXPECT_THAT(tally.text(), HasSubstr("0:06 found again after 2.0 s and 2.0 m; the pose jumped 4.8 m\n"));
  EXPECT_THAT(tally.warnings(), testing::IsEmpty());
}

TEST(LocalizeTally, WarnsOfARunThatEndsLostOrNeverTracks) {
  using enum Status;
  EXPECT_THAT(tally_of({{tracking, 0}, {lost, 0}}).warnings(), ElementsAre(HasSubstr("lost 1.0 s into the run")));
  EXPECT_THAT(tally_of({{tracking, 0}, {lost, 0}, {ambiguous, 0}}).warnings(),
              ElementsAre(HasSubstr("not found again")));
  EXPECT_THAT(tally_of({{lost, 0}}).warnings(), ElementsAre(HasSubstr("check that the map is of this place")));
  EXPECT_THAT(tally_of({{ambiguous, 0}}).warnings(), ElementsAre(HasSubstr("--initial-pose")));
  EXPECT_TRUE(tally_of({{lost, 0}}).json()["wrong_tracking_share"].is_null());
}

}  // namespace
}  // namespace myriad
