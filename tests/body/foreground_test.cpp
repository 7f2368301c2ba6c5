#include "body/foreground.hpp"

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "body/observer.hpp"

namespace myriad::test {
namespace {

using namespace body;

const cv::Rect person(60, 20, 30, 80), shadow(100, 60, 40, 40);

TEST(Foreground, SeesThroughAShadowAndUnevenExposure) {
  cv::Mat background(120, 160, CV_8UC3), image;
  cv::RNG(1).fill(background, cv::RNG::UNIFORM, cv::Scalar(90, 120, 140), cv::Scalar(130, 160, 180));
  cv::GaussianBlur(background, background, {}, 1);
  background.copyTo(image);
  image(shadow) *= 0.75;
  image(person) = cv::Scalar(140, 70, 50);
  for (int y = 0; y < image.rows; ++y) image.row(y) *= 1.15 + 0.25 * y / image.rows;

  const cv::Mat mask = Observer({}, background).overview({image, {}, {}});
  EXPECT_EQ(cv::countNonZero(mask(person)), person.area());
  EXPECT_LE(cv::countNonZero(mask), (person + cv::Size(2, 2)).area());
}

TEST(Foreground, LearnsThatAGreyShirtIsNoShadow) {
  const cv::Mat wall(8, 8, CV_8UC3, cv::Scalar::all(210)), shirt(8, 8, CV_8UC3, cv::Scalar::all(150));
  const cv::Mat shaded(8, 8, CV_8UC3, cv::Scalar::all(180));
  Foreground foreground;
  EXPECT_LT(foreground.log_odds(shirt, wall, 2.5).at<float>(4, 4), 0);
  foreground.learn(std::vector{cv::Vec3b::all(150)});
  EXPECT_GT(foreground.log_odds(shirt, wall, 2.5).at<float>(4, 4), 2);
  EXPECT_LT(foreground.log_odds(shaded, wall, 2.5).at<float>(4, 4), -2);
}

}  // namespace
}  // namespace myriad::test
