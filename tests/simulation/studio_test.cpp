#include "simulation/studio.hpp"

#include <numbers>
#include <opencv2/imgproc.hpp>

#include "simulation/raster.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using Eigen::Vector3d;

StudioSettings small_studio() { return {.cameras = 2, .width = 240, .height = 180, .fps = 2, .masks = true}; }

cv::Point2d pixel_of(const Camera& camera, const Vector3d& point) {
  const Eigen::Vector2d pixel = camera.project(point).value_or(Eigen::Vector2d(-1, -1));
  return {pixel.x(), pixel.y()};
}

/// A square that faces a camera at the origin.
void add_square(Mesh& mesh, double x, double y, double z, double side, const Paint& paint) {
  mesh.add_sheet({{{x, y + side, z}, {}}, {{x + side, y + side, z}, {}}, {{x, y, z}, {}}, {{x + side, y, z}, {}}}, 2,
                 [&](int /*row*/, int /*column*/) { return paint; });
}

TEST(Raster, DrawsTheNearestSurfaceWhereAPinholePutsIt) {
  Camera camera{.name = "pinhole", .width = 100, .height = 100};
  camera.matrix << 100, 0, 50, 0, 100, 50, 0, 0, 1;
  Mesh mesh;
  add_square(mesh, -0.205, -0.105, 2, 0.8, {{255, 0, 0}});  // Pixels 39.75 to 79.75, by 44.75 to 84.75.
  add_square(mesh, -1.5, -1.5, 5, 3, {{0, 0, 255}});
  add_square(mesh, -1, -1, -1, 2, {{0, 255, 0}});
  cv::Mat image = cv::Mat::zeros(100, 100, CV_8UC3), mask;
  draw_mesh(mesh, camera, image, mask);

  std::array<cv::Mat, 3> bgr;
  cv::split(image, bgr.data());
  EXPECT_EQ(cv::countNonZero(bgr[1]), 0);
  EXPECT_EQ(bgr[0].at<uchar>(60, 60), 0);
  EXPECT_GT(bgr[0].at<uchar>(30, 30), 100);
  const cv::Moments red = cv::moments(bgr[2]);
  EXPECT_NEAR(red.m00 / bgr[2].at<uchar>(60, 60), 40 * 40, 8);
  EXPECT_NEAR(red.m10 / red.m00, 59.75, 0.02);
  EXPECT_NEAR(red.m01 / red.m00, 64.75, 0.02);
}

TEST(Studio, EachViewHoldsTheWholePersonWithTheJointsInside) {
  for (const std::uint64_t seed : {1, 2}) {
    StudioSettings settings = small_studio();
    settings.seed = seed;
    if (seed == 2) std::swap(settings.width, settings.height);
    const StudioSimulation studio(handstand_clip(), settings);
    const JointTable reference = studio.reference();
    ASSERT_EQ(reference.frames.size(), 11);
    std::array<cv::Rect, 2> swept;
    for (std::size_t frame = 0; frame < studio.frames(); ++frame) {
      const std::vector<View> views = studio.views(frame);
      for (std::size_t i = 0; i < views.size(); ++i) {
        swept[i] |= cv::boundingRect(views[i].mask);
        for (const Vector3d& joint : reference.frames[frame]) {
          EXPECT_EQ(views[i].mask.at<uchar>(cv::Point(pixel_of(studio.cameras()[i], joint))), 255) << frame;
        }
      }
    }
    for (const cv::Rect& box : swept) {
      EXPECT_EQ(box & cv::Rect(1, 1, settings.width - 2, settings.height - 2), box);
      EXPECT_GT(std::max(1.0 * box.width / settings.width, 1.0 * box.height / settings.height), 0.9);
    }
  }
}

TEST(Studio, NamesTheJointsOfAPersonWhoFacesMinusY) {
  const JointTable reference = StudioSimulation(handstand_clip(), small_studio()).reference();
  const auto at = [&](const std::string& name) {
    return reference.frames[0].at(std::ranges::find(reference.names, name) - reference.names.begin());
  };
  EXPECT_EQ(reference.times[3], 1.5);
  EXPECT_TRUE((at("left_shoulder") - at("right_shoulder")).isApprox(Vector3d(0.37, 0, 0)));
  EXPECT_TRUE((at("neck") - at("pelvis")).isApprox(Vector3d(0, 0, 0.5)));
  EXPECT_NEAR((at("right_wrist") - at("right_elbow")).norm(), 0.26, 1e-9);
  EXPECT_NEAR((at("left_knee") - at("left_hip")).norm(), 0.43, 1e-9);
  EXPECT_NEAR(at("left_ankle").z(), 0.075, 0.005);
}

TEST(Studio, OnlyAShadowDiffersFromTheBackgroundAwayFromThePerson) {
  StudioSettings settings = small_studio();
  settings.noise = settings.exposure_drift = 0;
  const StudioSimulation studio(handstand_clip(), settings);
  const View view = studio.views(0)[0];
  const cv::Mat background = studio.backgrounds()[0];
  cv::Mat away, ratio;
  cv::erode(~view.mask, away, cv::Mat::ones(7, 7, CV_8U));
  cv::divide(view.image, background, ratio, 1, CV_32F);
  cv::extractChannel(ratio, ratio, 1);
  double least = 0, most = 0;
  cv::minMaxLoc(ratio, &least, &most, nullptr, nullptr, away);
  EXPECT_EQ(most, 1);
  EXPECT_NEAR(least, 0.8, 0.1);
  EXPECT_EQ(cv::countNonZero(background.reshape(1)), 3 * background.total()) << "the room has a hole";
}

TEST(Studio, NoiseAndDriftAreAsSetAndFramesRepeat) {
  StudioSettings settings = small_studio();
  settings.exposure_drift = 0.1;
  const StudioSimulation noisy(handstand_clip(), settings);
  settings.noise = 0;
  const StudioSimulation clean(handstand_clip(), settings);

  const cv::Mat image = noisy.views(4)[1].image;
  EXPECT_NEAR(cv::norm(image, clean.views(4)[1].image) / std::sqrt(3.0 * image.total()), 3, 0.1);
  double largest_drift = 0;
  const cv::Rect corner(0, 0, 10, 10);
  for (std::size_t frame = 0; frame < clean.frames(); ++frame) {
    const double gain = cv::mean(clean.views(frame)[0].image(corner))[1] / cv::mean(clean.backgrounds()[0](corner))[1];
    largest_drift = std::max(largest_drift, std::abs(gain - 1));
  }
  EXPECT_NEAR(largest_drift, 0.1, 0.015);
  EXPECT_EQ(cv::norm(image, noisy.views(4)[1].image), 0);
}

TEST(Studio, KeypointsLieOnTheJointsAndABystanderPasses) {
  StudioSettings settings = small_studio();
  settings.keypoints = settings.bystander = true;
  settings.keypoint_noise = 0;
  const StudioSimulation studio(handstand_clip(), settings);
  const JointTable reference = studio.reference();
  const auto landmark = std::ranges::find(landmark_names, "left_knee") - landmark_names.begin();
  const auto joint = std::ranges::find(reference.names, "left_knee") - reference.names.begin();
  int matches = 0, shared_views = 0;
  for (std::size_t frame = 0; frame < studio.frames(); ++frame) {
    const std::vector<View> views = studio.views(frame);
    for (std::size_t i = 0; i < views.size(); ++i) {
      const cv::Point2d truth = pixel_of(studio.cameras()[i], reference.frames[frame][joint]);
      shared_views += views[i].people.size() == 2;
      for (const Keypoints& person : views[i].people) {
        matches += std::hypot(person[landmark].x - truth.x, person[landmark].y - truth.y) < 1e-3;
      }
    }
  }
  EXPECT_GE(matches, 19) << "of 22, of which one in fifty is dropped";
  EXPECT_GT(shared_views, 0);
}

TEST(Studio, NoTwoCamerasFaceEachOther) {
  for (const int count : {2, 3, 4, 6}) {
    const StudioSimulation studio(stride_clip(), {.cameras = count, .width = 64, .height = 64, .fps = 2});
    ASSERT_EQ(studio.cameras().size(), count);
    for (const Camera& a : studio.cameras()) {
      EXPECT_NEAR(a.centre().z(), 2, 0.5);
      for (const Camera& b : studio.cameras()) {
        const double cosine = a.centre().head<2>().normalized().dot(b.centre().head<2>().normalized());
        EXPECT_GT(cosine, -std::cos(8 * std::numbers::pi / 180));
      }
    }
  }
}

TEST(Studio, RefusesWhatItCannotStage) {
  BvhClip slow = stride_clip(), far = stride_clip();
  slow.frame_time = 33.3;
  far.animation.frames.back().root.x() = 80;
  EXPECT_THAT([&] { StudioSimulation{slow}; }, is_refused_with("4795 s", "Frame Time"));
  EXPECT_THAT([&] { StudioSimulation(far, {.fps = 5}); }, is_refused_with("spans 8", "last_frame"));
  EXPECT_THAT([] { StudioSimulation(stride_clip(), {.cameras = 1}); }, is_refused_with("cameras", "2"));
}

}  // namespace
}  // namespace myriad::test
