#include <opencv2/imgproc.hpp>

#include "capture/source.hpp"
#include "contour/files.hpp"
#include "contour/spline.hpp"
#include "simulation/dice.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

namespace myriad::contour {
namespace {

using test::is_refused_with;

Outline circle(cv::Point2d centre, double radius, int count = 24) {
  Outline points;
  for (int i = 0; i < count; ++i)
    points.push_back(centre + radius * cv::Point2d(std::cos(2 * CV_PI * i / count), std::sin(2 * CV_PI * i / count)));
  return points;
}

Outline box(double left, double top, double right, double bottom) {
  return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
}

double miss(const ContourEstimate& estimate, cv::Point2d truth) {
  return std::hypot(estimate.shape.x - truth.x, estimate.shape.y - truth.y);
}

TEST(ContourSpline, FitsACircleAndRunsClockwiseWhicheverWayItWasDrawn) {
  Outline drawn = circle({70, 50}, 30, 1000);
  for (int way = 0; way < 2; ++way, std::reverse(drawn.begin() + 1, drawn.end())) {
    const Outline fitted = Spline(drawn).points(100), exact = circle({70, 50}, 30, 100);
    for (int i = 0; i < 100; ++i) EXPECT_LT(cv::norm(fitted[i] - exact[i]), 0.01);
  }
}

TEST(ContourSpline, KeepsTheAreaAndCentreOfAFewCorners) {
  const Spline triangle({{0, 0}, {60, 0}, {60, 0}, {0, 30}, {0, 0}});
  const Extent extent = extent_of(triangle.points(256));
  EXPECT_NEAR(extent.area, 900, 5);
  EXPECT_LT(cv::norm(extent.centre - cv::Point2d(20, 10)), 0.1);
  for (const Vec2<float> probe : probes_of(triangle, {}).inside) EXPECT_LT(probe.x / 60 + probe.y / 30, 1.02);
}

TEST(ContourShapeSpace, StretchesAndShearsThenTurnsScalesAndMoves) {
  // (4, 2) becomes (6.5, 2), then (-2, 6.5), then (-4, 13).
  const Vec2<float> point = Affine<float>({10, 20, pi / 2, std::log(2.0F), 0.5F, 0.25F}).point({4, 2});
  EXPECT_NEAR(point.x, 6, 1e-4);
  EXPECT_NEAR(point.y, 33, 1e-4);
}

/// A wedge that swings, turns and grows among boxes.
struct Wedge {
  static double angle(int frame) { return 0.05 * frame; }
  static double log_scale(int frame) { return 0.012 * frame; }
  static cv::Point2d centre(int frame) { return {35 + 4.0 * frame, 60 + 20 * std::sin(0.25 * frame)}; }

  static Outline outline(int frame) {
    const cv::Point2d x = std::exp(log_scale(frame)) * cv::Point2d(std::cos(angle(frame)), std::sin(angle(frame)));
    Outline corners{{24, 0}, {-12, 13}, {-12, -13}};
    for (cv::Point2d& corner : corners) corner = centre(frame) + corner.x * x + corner.y * cv::Point2d(-x.y, x.x);
    return corners;
  }

  static cv::Mat picture(int frame, const std::optional<cv::Scalar>& colour) {
    cv::Mat scene(120, 180, CV_8UC3, cv::Scalar::all(120));
    cv::RNG random(1);
    for (int k = 0; k < 30; ++k) {
      const cv::Point corner{random.uniform(0, 180), random.uniform(0, 120)};
      cv::rectangle(scene, {corner, cv::Size(25, 12)}, cv::Scalar::all(random.uniform(60, 190)), cv::FILLED);
    }
    std::vector<cv::Point> corners;
    for (const cv::Point2d& corner : outline(frame)) corners.emplace_back(16 * corner);
    if (colour) cv::fillConvexPoly(scene, corners, *colour, cv::LINE_8, 4);
    return scene;
  }
};

const cv::Scalar blue(200, 110, 40);

class ContourTracking : public test::OnEachBackend {
 protected:
  ContourSettings settings{.particles = 2048, .backend = GetParam()};
};
RUN_ON_EACH_BACKEND(ContourTracking);

TEST_P(ContourTracking, FollowsAShapeThatTurnsAndGrowsInColourAndInGrey) {
  for (const cv::Scalar& colour : {blue, cv::Scalar::all(230)}) {
    ContourTracker tracker(Wedge::picture(0, colour), Wedge::outline(0), settings);
    for (int frame = 1; frame <= 24; ++frame) {
      EXPECT_EQ(tracker.update(Wedge::picture(frame, colour)).status, Status::tracking) << frame;
      EXPECT_LT(miss(tracker.estimate(), Wedge::centre(frame)), 3) << frame;
    }
    EXPECT_NEAR(tracker.estimate().shape.angle, Wedge::angle(24), 0.2);
    EXPECT_NEAR(tracker.estimate().shape.log_scale, Wedge::log_scale(24), 0.15);
  }
}

TEST_P(ContourTracking, IsLostWhileTheShapeIsHiddenAndFindsItElsewhere) {
  ContourTracker tracker(Wedge::picture(0, blue), Wedge::outline(0), settings);
  EXPECT_EQ(tracker.update({}).status, Status::lost);
  for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(tracker.update(Wedge::picture(0, {})).status, Status::lost);
  cv::Mat moved;
  cv::warpAffine(Wedge::picture(0, blue), moved, cv::Matx23d(1, 0, 100, 0, 1, 20), {180, 120}, 0, cv::BORDER_WRAP);
  for (int frame = 0; frame < 2; ++frame) tracker.update(moved);
  EXPECT_EQ(tracker.estimate().status, Status::tracking);
  EXPECT_LT(miss(tracker.estimate(), Wedge::centre(0) + cv::Point2d(100, 20)), 3);
}

TEST(ContourDynamics, AreLearntFromASavedTrackWithoutItsLostFrames) {
  constexpr int count = 1000;
  const FieldMotion place{0.7F, 0, 2}, turn{0.3F, 0, 0.05F}, form{0.4F, 0.2F, 0.03F};
  const Dynamics truth{place, place, turn, form, form, form};
  Dice dice(1);
  std::array<float, shape_size> value{}, velocity{};
  std::vector<ContourEstimate> track;
  for (int frame = 0; frame < count; ++frame) {
    for (int k = 0; k < shape_size; ++k)
      value[k] += velocity[k] =
          truth[k].persistence * velocity[k] - truth[k].pull * value[k] + dice.normal(truth[k].sd);
    track.push_back({bytes_as<ShapeVector<float>>(value), Status::tracking, 1, 1});
    if (frame % 100 == 50) track.back() = {{1e4, 1e4, 9, 9, 9, 9}, Status::lost, 0, 1};
  }
  std::ostringstream text;
  write_track(text, track, 0, 30);
  const Dynamics learnt = learn_dynamics(read_track(test::Scratch().write("estimates.csv", text.str())));
  const double tolerance = 4 / std::sqrt(count);  // A coefficient's standard error is below 1 / sqrt(count).
  for (int k = 0; k < shape_size; ++k) {
    EXPECT_NEAR(learnt[k].persistence, truth[k].persistence, tolerance);
    EXPECT_NEAR(learnt[k].pull, truth[k].pull, tolerance);
    EXPECT_NEAR(learnt[k].sd / truth[k].sd, 1, tolerance);
  }
  EXPECT_THAT([&] { learn_dynamics(std::span(track).first(5)); }, is_refused_with("only 3 frames"));
}

TEST(ContourInput, ReadsAnOutlineAsSpreadsheetsSaveIt) {
  const test::Scratch scratch;
  for (const char* text : {"1.5,2\n30,4\n5,60", "x,y\n1.5,2\n30,4\n5,60\n", "x (px)\ty (px)\n1.5\t2\n30\t4\n5\t60\n",
                           "\xEF\xBB\xBFMy ball;;\r\n\r\nn;Y;X\r\n1;2;1,5\r\n2;4;30\r\n;;\r\n3;60;5\r\n"}) {
    EXPECT_EQ(read_outline(scratch.write("a.csv", text)), (Outline{{1.5, 2}, {30, 4}, {5, 60}})) << text;
  }
  EXPECT_THAT([&] { read_outline(scratch.write("a.csv", "1,2\n3,\n")); }, is_refused_with("a.csv:2", "no number"));
  EXPECT_THAT([&] { read_outline(scratch.write("a.csv", "1,2,3\n")); }, is_refused_with("a.csv:1", "over 2 cells"));
  EXPECT_THAT([&] { read_outline(scratch.write("a.csv", "1,2\n#REF!,4\n")); }, is_refused_with("a.csv:2", "#REF!"));
  EXPECT_THAT([&] { read_track(scratch.write("a.csv", "x,y\n1,2\n")); }, is_refused_with("a.csv", "log_scale"));
}

TEST(ContourInput, RefusesAnOutlineThatCannotBeFollowed) {
  const auto start = [](const Outline& outline) {
    return [outline] { return ContourTracker(Wedge::picture(0, blue), outline).particles(); };
  };
  EXPECT_THAT(start({{1, 2}, {30, 40}}), is_refused_with("2 points"));
  EXPECT_THAT(start({{1, 1}, {20, 20}, {50, 50}}), is_refused_with("encloses 0"));
  EXPECT_THAT(start(box(200, 10, 240, 50)), is_refused_with("centre 220, 30", "180 x 120"));
  EXPECT_THAT(start(box(10, 10, 1e9, 50)), is_refused_with("point 1e+09", "off the frame"));
}

/// By frame number.
std::vector<ContourEstimate> follow(const std::string& clip, int first, const Outline& outline) {
  const auto source = open_source({Input::Role::video, 0, "", test::data / "body/contour" / clip});
  View view;
  source->read(first, view);
  ContourTracker tracker(view.image, outline);
  std::vector<ContourEstimate> track(first + 1, tracker.estimate());
  while (source->read(std::ssize(track), view) == Source::Outcome::read) track.push_back(tracker.update(view.image));
  return track;
}

TEST(ContourWholeRecording, StaysOnTheBall) {
  SKIP_WITHOUT_DATA();
  const auto track = follow("ball/video.mp4", 0, circle({515.5, 440}, 23));
  ASSERT_EQ(track.size(), 105);
  std::ifstream boxes(test::data / "body/contour/ball/groundtruth.txt");
  int close = 0;
  for (const ContourEstimate& estimate : track) {
    cv::Point2d sum, corner;
    for (int k = 0; k < 4; ++k, sum += corner) ((boxes >> corner.x).ignore() >> corner.y).ignore();
    close += miss(estimate, sum / 4) < 12;
  }
  EXPECT_GE(close, 100);
}

// The outlines and the hand's places are model-labelled, from stills. The hand is about 20 pixels wide.
TEST(ContourWholeRecording, StaysOnTheHandAndReturnsAfterItIsHidden) {
  SKIP_WITHOUT_DATA();
  const auto plain = follow("hand/plain.mp4", 10, box(127, 98, 145, 114));
  for (const auto& [frame, x, y] : {std::array{16, 141, 98}, {24, 88, 80}, {30, 47, 79}, {35, 31, 83}})
    EXPECT_LT(miss(plain[frame], cv::Point(x, y)), 8) << frame;
  EXPECT_EQ(plain[42].status, Status::lost);

  const auto clutter = follow("hand/clutter.mp4", 0, circle({6, 82}, 8));
  for (const auto& [frame, x, y] : {std::array{8, 28, 77}, {15, 49, 73}, {24, 78, 74}, {30, 107, 74}, {34, 127, 85}})
    EXPECT_LT(miss(clutter[frame], cv::Point(x, y)), 8) << frame;
}

}  // namespace
}  // namespace myriad::contour
