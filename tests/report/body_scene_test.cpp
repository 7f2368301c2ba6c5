#include "report/body_scene.hpp"

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "report/body_fixtures.hpp"
#include "report/canvas.hpp"

namespace myriad {
namespace {

const Eigen::Vector3d up = Eigen::Vector3d::UnitY();

cv::Mat where(const cv::Mat& picture, Colour colour) {
  cv::Mat found;
  cv::inRange(picture, cv::Scalar(canvas::bgr(colour)) - cv::Scalar::all(25),
              cv::Scalar(canvas::bgr(colour)) + cv::Scalar::all(25), found);
  return found;
}

cv::Point2d centroid(const cv::Mat& grey) {
  const cv::Moments moments = cv::moments(grey);
  return {moments.m10 / moments.m00, moments.m01 / moments.m00};
}

TEST(CroppedCamera, SeesAPointWhereOpenCvsResizePutsIt) {
  const Camera camera = test::ring(2).front();
  cv::Mat image = cv::Mat::zeros(120, 160, CV_32F), enlarged;
  image.at<float>(40, 100) = 1;
  const cv::Rect part(80, 20, 40, 50);
  cv::resize(image(part), enlarged, {120, 250});

  const Point pixel = pixel_of(cropped(camera, part, enlarged.size()), camera.centre() + camera.ray({100, 40}));
  EXPECT_NEAR(pixel.x - 0.5, centroid(enlarged).x, 1e-3);
  EXPECT_NEAR(pixel.y - 0.5, centroid(enlarged).y, 1e-3);
}

class BodySceneOfCameras : public testing::TestWithParam<int> {};

TEST_P(BodySceneOfCameras, DrawsAJointOnItsImageInEveryView) {
  const std::vector<Bone> bones{{"pelvis", -1, {}}, {"left_hand", 0, {}}};
  const BodyEstimate estimate{Status::tracking, {{0, 0.5, 0}, {0.6, -0.4, 0.3}}, {}};
  for (const auto& cameras : {test::ring(GetParam(), {{151, 270}}), test::ring(GetParam(), {{161, 121}, {90, 160}})}) {
    constexpr Colour mark = 0xff00ff;
    std::vector<View> views;
    for (const Camera& camera : cameras) {
      const Point hand = pixel_of(camera, estimate.joints[1]);
      views.push_back({cv::Mat::zeros(camera.height, camera.width, CV_8UC3), {}, {}});
      canvas::dot(views.back().image, hand, 4, mark);
    }
    BodyScene scene(cameras, up);
    const cv::Mat bare = scene.draw(views, bones, {}, 0), drawn = scene.draw(views, bones, estimate, 0);
    ASSERT_EQ(drawn.size(), scene.size());
    EXPECT_EQ(drawn.cols % 2 + drawn.rows % 2, 0);

    cv::Mat labels, boxes, centres;
    ASSERT_EQ(cv::connectedComponentsWithStats(where(bare, mark), labels, boxes, centres), 1 + GetParam());
    const cv::Mat left = where(drawn, body_colours::left);
    for (int i = 1; i < centres.rows; ++i) {
      const cv::Point centre(cvRound(centres.at<double>(i, 0)), cvRound(centres.at<double>(i, 1)));
      EXPECT_GT(cv::countNonZero(left(cv::Rect(centre - cv::Point(1, 1), cv::Size(3, 3)))), 0) << centre;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Few, BodySceneOfCameras, testing::Values(2, 3, 7, 16));

TEST(DrawView, ShowsAMaskOrKeypointsWithoutAnImage) {
  const Camera camera = test::ring(2).front();
  View masked{{}, cv::Mat::zeros(120, 160, CV_8U), {}}, dotted;
  masked.mask(cv::Rect(40, 20, 20, 60)) = 255;
  dotted.people.emplace_back()[3] = {100.5, 30.5, 0.8};

  EXPECT_EQ(cv::boundingRect(where(draw_view(camera, masked, {80, 60}), palette::grey)), cv::Rect(20, 10, 10, 30));
  const cv::Point2d dot = centroid(where(draw_view(camera, dotted, {80, 60}), body_colours::keypoint));
  EXPECT_LT(cv::norm(dot - cv::Point2d(50, 15)), 0.6);
  EXPECT_EQ(cv::countNonZero(where(draw_view(camera, {}, {80, 60}), palette::ink)), 80 * 60);
}

TEST(BodyScene, KeepsARunnerInTheThreeDimensionalViewAfterWildPoses) {
  const std::vector<Bone> bones{{"pelvis", -1, {}}, {"right_knee", 0, {}}};
  const std::vector<View> views(2);
  BodyScene scene(test::ring(2), up);
  for (const double wild : {1e30, std::nan("")})
    scene.draw(views, bones, {Status::lost, {{wild, 0, 0}, {0, 0, 0}}, {}}, 0);
  cv::Mat frame;
  for (int step = 1; step <= 20; ++step) {
    const double time = step / 20.0, x = 100 + 5 * time;
    frame = scene.draw(views, bones, {Status::tracking, {{x, 1, 0}, {x, 0.5, 0}}, {}}, time);
  }
  const cv::Rect right_quarter(frame.cols * 3 / 4, 50, frame.cols / 4, frame.rows - 50);
  EXPECT_GT(cv::countNonZero(where(frame(right_quarter), body_colours::right)), 100);
}

TEST(Stage, FindsWhereCamerasLookThoughTheyFaceEachOther) {
  for (const int count : {2, 5}) {
    EXPECT_LT((Stage(test::ring(count), up).focus() - Eigen::Vector3d(0, 0.5, 0)).norm(), 1e-9);
  }
}

}  // namespace
}  // namespace myriad
