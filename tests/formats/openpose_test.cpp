#include "myriad/formats/openpose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <numeric>

#include "myriad/formats/calibration.hpp"
#include "myriad/formats/joints.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using testing::FieldsAre;
using testing::IsEmpty;
using enum KeypointLayout;
using Files = std::vector<std::filesystem::path>;

std::size_t index_of(std::string_view name) {
  return std::find(landmark_names.begin(), landmark_names.end(), name) - landmark_names.begin();
}

/// A person whose point i is at (100 + i, 50), after those in `first`.
std::string numbered(std::size_t points, std::vector<std::string> first = {}) {
  while (first.size() < points) first.push_back(fmt::format("{},50,0.5", 100 + first.size()));
  return fmt::format(R"({{"person_id": [-1], "pose_keypoints_2d": [{}], "face_keypoints_2d": []}})",
                     fmt::join(first, ", "));
}

std::string frame(const std::string& people) { return R"({"version": 1.3, "people": [)" + people + "]}"; }

std::vector<Keypoints> read_text(const std::string& text, KeypointLayout layout = coco_17) {
  return read_openpose(Scratch().write("frame.json", text), layout);
}

std::string written(const Keypoints& person, KeypointLayout layout) {
  std::ostringstream out;
  write_openpose(out, {&person, 1}, layout);
  return out.str();
}

/// Facing the camera, in centimetres.
Keypoints standing() {
  constexpr float left_side[][2] = {{3, 10},   {8, 12},   {18, 32},  {22, 60},  {24, 86}, {9, 85},
                                    {10, 128}, {10, 168}, {12, 177}, {17, 176}, {9, 173}};
  Keypoints person{{{200, 14, 0.9F}, {200, 1, 0.9F}}};
  for (std::size_t i = 2; i < person.size(); ++i) {
    const auto& [x, y] = left_side[i / 2 - 1];
    person[i] = {200 + (i % 2 == 0 ? x : -x), y, 0.9F};
  }
  return person;
}

KeypointLayout detect(const std::vector<std::string>& texts) {
  const Scratch folder;
  Files files(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) files[i] = folder.write(std::to_string(i), texts[i]);
  return detect_layout(files);
}

TEST(OpenPose, FollowsEachModelsPublishedOrder) {
  const std::string coco =
      "nose left_eye right_eye left_ear right_ear left_shoulder right_shoulder left_elbow right_elbow "
      "left_wrist right_wrist left_hip right_hip left_knee right_knee left_ankle right_ankle";
  const std::string feet = " left_big_toe left_small_toe left_heel right_big_toe right_small_toe right_heel";
  const std::pair<KeypointLayout, std::string> models[] = {
      {coco_17, coco},
      {body_25,
       "nose - right_shoulder right_elbow right_wrist left_shoulder left_elbow left_wrist - right_hip right_knee "
       "right_ankle left_hip left_knee left_ankle right_eye left_eye right_ear left_ear" +
           feet},
      {body_25b, coco + " - head_top" + feet},
      {halpe_26,
       coco + " head_top - - left_big_toe right_big_toe left_small_toe right_small_toe left_heel right_heel"}};
  for (const auto& [layout, order] : models) {
    std::istringstream words(order);
    const std::vector<std::string> names(std::istream_iterator<std::string>(words), {});
    const Keypoints person = read_text(frame(numbered(names.size())), layout).at(0);
    for (std::size_t i = 0; i < person.size(); ++i) {
      const std::size_t place = std::find(names.begin(), names.end(), landmark_names[i]) - names.begin();
      EXPECT_EQ(person[i].x, place < names.size() ? 100 + place : 0) << to_string(layout) << " " << landmark_names[i];
    }
  }
}

TEST(OpenPose, GivesNoConfidenceToMissingPoints) {
  const std::vector<std::string> missing{"0,0,0",         "NaN,NaN,NaN", "5,-nan,0.9", "null,5,0.9", "5,5,NaN",
                                         "-Infinity,5,1", "0,0,0.7",     "5,5,-1",     "1e30,5,1"};
  for (const std::string& nose : missing) {
    const Keypoints person = read_text("\xEF\xBB\xBF" + frame(numbered(17, {nose, "-3,4.5,1.7"}))).at(0);
    EXPECT_THAT(person[index_of("nose")], FieldsAre(0, 0, 0)) << nose;
    EXPECT_THAT(person[index_of("left_eye")], FieldsAre(-3, 4.5, 1));
  }
}

TEST(OpenPose, LeavesOutPeopleWithNoPoints) {
  EXPECT_THAT(read_text(frame("")), IsEmpty());
  EXPECT_THAT(read_text(frame("{}, " + numbered(0) + ", " + numbered(17, {17, "NaN,NaN,NaN"}))), IsEmpty());
  EXPECT_EQ(
      read_text(frame(numbered(17) + R"(, {"note": "a \" NaN", "pose_keypoints_2d": []}, )" + numbered(17))).size(), 2);
}

TEST(OpenPose, NamesWhatItCannotRead) {
  const std::pair<std::string, std::string> cases[] = {
      {frame(numbered(18)), "18 points, as in OpenPose's own COCO model"},
      {frame(numbered(133)), "COCO-WholeBody"},
      {frame(numbered(25)), "25 points, but coco_17 has 17"},
      {frame(numbered(17, {17, "0.4,0.6,0.9"})),
       "normalised coordinates, not pixels; run OpenPose with --keypoint_scale 0"},
      {frame(numbered(17, {"1,2"})), "50 numbers"},
      {frame(numbered(17, {"1,\"2\",3"})), "a JSON string"},
      {frame(numbered(17, {"1,1e999,3"})), "too large"},
      {frame(R"({"keypoints": [1, 2, 3]})"), "no list of keypoints"},
      {frame(numbered(17)).substr(0, 90), "frame.json:1: is cut off"},
      {"{\n\"people\": oops}", "frame.json:2: is not JSON at 'oops}'"},
      {"[1, 2]", "no list of people"},
      {std::string(10'000, '[') + std::string(10'000, ']'), "no list of people"}};
  for (const auto& entry : cases) EXPECT_THAT([&] { read_text(entry.first); }, is_refused_with(entry.second));
}

TEST(OpenPose, DetectsAndReadsWhatItWrites) {
  for (const KeypointLayout layout : {coco_17, body_25, body_25b, halpe_26}) {
    const std::string text = written(standing(), layout);
    EXPECT_EQ(detect({frame(""), "{\"peo", text}), layout);
    EXPECT_THAT(read_text(text, layout).at(0)[index_of("right_knee")], FieldsAre(190, 128, 0.9F));
  }
  EXPECT_THAT(written(standing(), body_25), testing::HasSubstr("[200,14,0.9,200,32,0.9,"));
}

TEST(OpenPose, TellsTheTwoModelsOf25PointsApartOnPartOfABody) {
  const std::pair<const char*, const char*> hidden[] = {
      {"nose", "right_ear"}, {"left_knee", "right_heel"}, {"left_big_toe", "right_heel"}};
  for (const auto& [first, last] : hidden) {
    Keypoints person = standing();
    std::fill(person.begin() + index_of(first), person.begin() + index_of(last) + 1, Keypoint{});
    for (const KeypointLayout layout : {body_25, body_25b})
      EXPECT_EQ(detect({written(person, layout)}), layout) << first;
  }
}

TEST(OpenPose, AsksForTheLayoutWhenItIsUnclear) {
  EXPECT_THAT(
      [] {
        detect({written(standing(), body_25), written(standing(), body_25b)});
      },
      is_refused_with("1 like body_25,", "keypoint_layout"));
  EXPECT_THAT([] { detect({frame(numbered(25, {25, "50,50,1"}))}); }, is_refused_with("unclear", "keypoint_layout"));
  EXPECT_THAT([] { detect({frame("")}); }, is_refused_with("nobody is in view"));
  EXPECT_THAT([] { detect({frame(""), frame(numbered(18))}); }, is_refused_with("18 points"));
  EXPECT_THAT([] { detect({}); }, is_refused_with("no keypoint files"));
}

// The references were triangulated by other programs, so this holds all three readers to their conventions.
TEST(OpenPose, AgreesWithTheProjectedReferenceOfRealRecordings) {
  SKIP_WITHOUT_DATA();
  for (const auto& [recording, layout] : {std::pair{"balance", body_25b}, {"walk", body_25}}) {
    const std::filesystem::path folder = data / "body" / recording;
    const Calibration calibration = read_calibration(folder / "calibration.toml");
    const JointTable reference = read_joints(folder / "reference.trc", calibration.up);
    for (const Camera& camera : calibration.cameras) {
      Files files(std::filesystem::directory_iterator(folder / "keypoints" / camera.name), {});
      std::sort(files.begin(), files.end());
      ASSERT_EQ(files.size(), reference.frames.size());
      ASSERT_EQ(detect_layout(std::span(files).first(30)), layout);

      double nearest = INFINITY;
      for (const Keypoints& person : read_openpose(files[20], layout)) {
        std::vector<double> pixels;
        for (std::size_t i = 0; i < reference.names.size(); ++i) {
          const std::size_t landmark = index_of(reference.names[i]);
          if (landmark == person.size() || person[landmark].confidence == 0) continue;
          const Eigen::Vector2d seen(person[landmark].x, person[landmark].y);
          pixels.push_back((camera.project(reference.frames[20][i]).value_or(Eigen::Vector2d::Zero()) - seen).norm());
        }
        if (pixels.size() >= 12)
          nearest = std::min(nearest, std::accumulate(pixels.begin(), pixels.end(), 0.0) / pixels.size());
      }
      // The worst camera's mean over its whole recording is 24.6 pixels of 1920.
      EXPECT_LT(nearest, 0.02 * camera.height) << recording << " " << camera.name;
    }
  }
}

}  // namespace
}  // namespace myriad::test
