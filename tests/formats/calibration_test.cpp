#include "myriad/formats/calibration.hpp"

#include <fmt/core.h>

#include <numbers>

#include "simulation/dice.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using Eigen::Vector3d;
using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Cameras = std::vector<Camera>;

constexpr double pi = std::numbers::pi, degree = pi / 180;

/// In a world with +z up.
Camera aimed(const std::string& name, const Vector3d& from, const Vector3d& at, double roll = 0) {
  const Vector3d z = (at - from).normalized(), x = z.cross(Vector3d::UnitZ()).normalized();
  Eigen::Matrix3d level;
  level << x.transpose(), z.cross(x).transpose(), z.transpose();
  Camera camera{name, 1280, 720};
  camera.matrix << 900, 0, 640, 0, 900, 360, 0, 0, 1;
  camera.camera_from_world =
      Eigen::AngleAxisd(roll, Vector3d::UnitZ()) * Eigen::Isometry3d(level) * Eigen::Translation3d(-from);
  return camera;
}

Cameras arc(int count, double step, double roll = 0) {
  Cameras cameras;
  for (int i = 0; i < count; ++i) {
    cameras.push_back(
        aimed(fmt::format("cam_{}", i), {4 * std::cos(i * step), 4 * std::sin(i * step), 1.8}, {0, 0, 1}, roll));
  }
  return cameras;
}

Cameras ring() { return arc(4, pi / 2); }

Cameras changed(Cameras cameras, const std::function<void(Eigen::Isometry3d&)>& change) {
  for (Camera& camera : cameras) change(camera.camera_from_world);
  return cameras;
}

Cameras scaled(const Cameras& cameras, double factor) {
  return changed(cameras, [&](auto& pose) { pose.translation() *= factor; });
}
Cameras inverted(const Cameras& cameras) {
  return changed(cameras, [](auto& pose) { pose = pose.inverse(); });
}
Cameras with_blender_axes(const Cameras& cameras) {
  return changed(cameras, [](auto& pose) { pose.prerotate(Eigen::AngleAxisd(pi, Vector3d::UnitX())); });
}
Cameras with_up(const Cameras& cameras, const Vector3d& up) {
  return changed(cameras, [&](auto& pose) { pose.rotate(Eigen::Quaterniond::FromTwoVectors(up, Vector3d::UnitZ())); });
}

Calibration read_text(const std::string& text, const CalibrationHints& hints = {}, const char* name = "rig.toml") {
  return read_calibration(Scratch().write(name, text), hints);
}

Calibration reread(const Cameras& cameras, const CalibrationHints& hints = {}) {
  std::ostringstream out;
  write_calibration(out, cameras);
  return read_text(out.str(), hints);
}

std::vector<std::string> names_of(const Calibration& calibration) {
  std::vector<std::string> names(calibration.cameras.size());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = calibration.cameras[i].name;
  return names;
}

void expect_same_poses(const Cameras& read, const Cameras& wanted) {
  ASSERT_EQ(read.size(), wanted.size());
  for (std::size_t i = 0; i < read.size(); ++i)
    EXPECT_TRUE(read[i].camera_from_world.isApprox(wanted[i].camera_from_world, 1e-9)) << i;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

/// It stands at (0, -3, 1) and looks along +y.
const std::string level_camera = R"(size = [ 1280.0, 720.0,]
matrix = [ [ 900, 0, 640,], [ 0, 800, 360,], [ 0, 0, 1,],]
distortions = [ 0, 0, 0, 0]
rotation = [ 1.5707963267948966, 0, 0]
translation = [ 0, 1, 3]
)";

void expect_level_camera(const Camera& camera) {
  EXPECT_THAT(camera.project({1, 0, 1.75}).value_or(Eigen::Vector2d::Zero()),
              ElementsAre(DoubleNear(940, 1e-3), DoubleNear(160, 1e-3)));
}

TEST(Calibration, ReadsTomlInTheFilesOrderAndSkipsOtherTables) {
  std::string text = "\xEF\xBB\xBF[metadata]\r\nrotation = 1\r\n[charuco]\nrows = 5\n[z]\nname = 7\n" + level_camera;
  text += "[cam_10]\nname = 'side'\n" + replaced(level_camera, "[ 0, 1, 3]", "[ 0.5, 1, 3]");
  text += "[cam_2]\n" + replaced(level_camera, "[ 0, 1, 3]", "[ 1, 1, 3]");
  const Calibration calibration = read_text(text, {}, "RIG.TOML");
  ASSERT_THAT(names_of(calibration), ElementsAre("7", "side", "cam_2"));
  expect_level_camera(calibration.cameras[0]);
  EXPECT_EQ(calibration.cameras[0].width, 1280);
  EXPECT_EQ(calibration.cameras[0].height, 720);
  EXPECT_THAT(calibration.warnings, IsEmpty());
}

TEST(Calibration, ReadsCaliscopeAndLeavesOutCamerasThatAreNotInUse) {
  const Calibration calibration = read_text(
      "[cameras.0]\n" + replaced(level_camera, "[ 1.5707963267948966, 0, 0]", "[[1, 0, 0], [0, 0, -1], [0, 1, 0]]") +
      "[cameras.1]\ncam_id = 1\n[cameras.2]\nport = 2\nrotation = 'null'\ntranslation = 'null'\n[cameras.3]\nignore = "
      "true\n" +
      level_camera);
  ASSERT_THAT(names_of(calibration), ElementsAre("cam_0"));
  expect_level_camera(calibration.cameras[0]);
  EXPECT_THAT(calibration.warnings,
              ElementsAre(HasSubstr("no pose are left out: cam_1, cam_2"), HasSubstr("'ignore' are left out: cam_3")));
}

TEST(Calibration, TakesAZeroRodriguesVectorAsNoTurn) {
  const Calibration calibration = read_text("[a]\n" + replaced(level_camera, "1.5707963267948966", "0"));
  EXPECT_TRUE(calibration.cameras[0].camera_from_world.linear().isIdentity());
}

TEST(Calibration, ReadsEasyMocapFromEitherFile) {
  const auto matrix = [](const char* key, const char* data) {
    return fmt::format("{}: !!opencv-matrix\r\n  rows: 3\r\n  cols: 3\r\n  dt: d\r\n  data: [{}]\r\n", key, data);
  };
  const Scratch folder;
  const auto lenses = folder.write(
      "intri.yml", "%YAML:1.0\r\n---\r\nnames:\r\n  - 1\r\n  - \"02\"\r\n  - none\r\nH_1: 720\r\nW_1: 1280\r\n" +
                       matrix("K_1", "900., 0., 640.,\r\n      0., 8.e+02, 360., 0., 0., 1.") +
                       matrix("D_1", "0, 0, 0, 0, 1e-9"));
  EXPECT_THAT([&] { read_calibration(lenses); }, is_refused_with("extri.yml: cannot be read"));
  const auto poses =
      folder.write("extri.yml", "%YAML:1.0\n---\nnames: [1]\n" + matrix("R_1", "1.570796, 0, 0") +
                                    matrix("Rot_1", "1, 0, 0, 0, 1, 0, 0, 0, 1") + matrix("T_1", "0, 1, 3"));
  for (const auto& file : {lenses, poses}) {
    const Calibration calibration = read_calibration(file);
    ASSERT_THAT(names_of(calibration), ElementsAre("1"));
    expect_level_camera(calibration.cameras[0]);
    EXPECT_EQ(calibration.cameras[0].width, 1280);
    EXPECT_EQ(calibration.cameras[0].distortion[4], 1e-9);
    EXPECT_THAT(calibration.warnings, ElementsAre(testing::EndsWith("no pose are left out: 02")));
  }
}

TEST(Calibration, ReadsPanopticInCentimetres) {
  const std::string text =
      R"({"cameras": [{"name": "00_01", "resolution": [1280, 720], "K": [[900,0,640],[0,800,360],[0,0,1]],
      "distCoef": [0,0,0,0,0], "R": [[1,0,0],[0,0,-1],[0,1,0]], "t": [[0],[100],[300]]}]})";
  expect_level_camera(read_text(text, {}, "rig.json").cameras.at(0));
  EXPECT_THAT([&] { read_text(replaced(text, "100", "NaN"), {}, "rig.json"); },
              is_refused_with("'00_01': 't' is [0, nan, 300]"));
}

TEST(Calibration, WritesWhatItReads) {
  Cameras cameras = ring();
  cameras[0].name = "front \"left\" \\ [1]";
  cameras[1].distortion = {0.1, -0.2, 1e-7, 2e-5, 0.3, 0.4, 0.5, 0.6};
  cameras[2].distortion = {0.1, 0.2, 0.3, 0.4};
  cameras[2].fisheye = true;
  cameras[3].width = cameras[3].height = 0;
  const Cameras read = reread(cameras).cameras;
  expect_same_poses(read, cameras);
  const auto lens = [](const Camera& c) {
    return std::tie(c.name, c.width, c.height, c.matrix, c.distortion, c.fisheye);
  };
  for (std::size_t i = 0; i < read.size(); ++i) EXPECT_TRUE(lens(read[i]) == lens(cameras[i])) << i;
}

TEST(Calibration, NamesTheCameraTheLineAndTheFault) {
  const std::string turn = "[ 1.5707963267948966, 0, 0]";
  const std::array<std::string, 3> cases[] = {
      {"1280.0", "0", ":2: camera 'a': 'size' is [0, 720]"},
      {"900", "0", ":3: camera 'a': 'matrix' is [0, 0, 640, 0, 800, 360, 0, 0, 1]; give focal lengths"},
      {"[ 0, 0, 1,]", "[ 640, 360, 1]", "give the rows [fx, 0, cx]"},
      {"matrix", "matrx", "'matrix' is missing"},
      {"[ 0, 0, 0, 0]", "[ 0, 0, 0]", ":4: camera 'a': 'distortions'"},
      {"[ 0, 0, 0, 0]", "[ 0, 0, 0, 0, 0.1]\nfisheye = true", "a fisheye's k1 to k4"},
      {"size", "fisheye = 'yes'\nsize", "fisheye must be true or false"},
      {turn, "[ 90, 0, 0]", "radians, not degrees"},
      {turn, "[ 1, 0, 0, 0]", "a Rodrigues vector or a 3 x 3"},
      {turn, "[[2, 0, 0], [0, 2, 0], [0, 0, 2]]", "perpendicular and of length 1"},
      {turn, "[[1, 0, 0], [0, 1, 0], [0, 0, -1]]", "mirrors"},
      {"[ 0, 1, 3]", "[ 0, nan, 3]", ":6: camera 'a': 'translation' is [0, nan, 3]; give finite numbers"},
      {"translation", "#", "'translation' is missing"},
      {"size", "name = ''\nsize", "a camera's name is ''"},
      {"size =", "size", ":2: is not TOML"},
  };
  for (const auto& entry : cases) {
    EXPECT_THAT([&] { read_text("[a]\n" + replaced(level_camera, entry[0], entry[1])); }, is_refused_with(entry[2]));
  }
}

TEST(Calibration, RefusesFilesThatHoldNoRig) {
  EXPECT_THAT([] { read_text("[a]\n" + level_camera + "[b]\nname = 'a'\n" + level_camera); },
              is_refused_with("two cameras are named 'a'"));
  EXPECT_THAT([] { read_text("[a]\n" + level_camera + "[b]\n" + level_camera); },
              is_refused_with("stand at one point"));
  EXPECT_THAT([] { read_text("[project]\nframe_rate = 60\n"); }, is_refused_with("has no cameras"));
  EXPECT_THAT([] { read_text("[cam_0]\ncam_id = 0\n"); }, is_refused_with("run the extrinsic calibration"));
  EXPECT_THAT([] { read_text("[1, 2]", {}, "rig.json"); }, is_refused_with("has no cameras"));
  EXPECT_THAT([] { read_text("image: map.pgm", {}, "rig.yaml"); }, is_refused_with("no list of 'names'"));
  EXPECT_THAT([] { read_text("<xml/>", {}, "rig.xml"); }, is_refused_with("'.xml'", "Pose2Sim"));
  EXPECT_THAT([] { read_text(std::string((4 << 20) + 1, ' ')); }, is_refused_with("limit of 4 MiB"));
}

TEST(Rig, JudgesTheUnitAndStatesAConversion) {
  EXPECT_THAT(reread(ring()).warnings, IsEmpty());
  for (const auto& [factor, name] : {std::pair{100, "in cm"}, {1000, "in mm"}}) {
    const Calibration calibration = reread(scaled(ring(), factor));
    expect_same_poses(calibration.cameras, ring());
    EXPECT_THAT(calibration.warnings, ElementsAre(AllOf(HasSubstr(name), HasSubstr("setting unit"))));
  }
  EXPECT_THAT([] { reread(scaled(ring(), 1e6)); }, is_refused_with("even in mm", "setting unit"));
}

TEST(Rig, FollowsAUnitHintUnlessItIsAbsurd) {
  EXPECT_THAT(reread(scaled(ring(), 1000), {0.001}).warnings, IsEmpty());
  const Calibration stadium = reread(scaled(ring(), 1000), {0.01});
  expect_same_poses(stadium.cameras, scaled(ring(), 10));
  EXPECT_THAT(stadium.warnings, ElementsAre(HasSubstr("whereas in mm")));
  EXPECT_THAT([] { reread(ring(), {0.001}); }, is_refused_with("setting unit", "whereas in m "));
  EXPECT_THAT([] { reread(scaled(ring(), 1000), {1.0}); }, is_refused_with("setting unit", "whereas in mm"));
}

TEST(Rig, FindsEachUpAxis) {
  for (int i = 0; i < 6; ++i) {
    const Vector3d up = Vector3d::Unit(i / 2) * (i % 2 == 0 ? 1 : -1);
    for (const Cameras& cameras : {arc(4, pi / 2, 30 * degree), arc(2, 37 * degree)}) {
      const Calibration calibration = reread(with_up(cameras, up));
      EXPECT_EQ(calibration.up, up);
      EXPECT_EQ(calibration.warnings.size(), up.z() == 1 ? 0 : 1);
    }
  }
  EXPECT_THAT(reread(with_up(ring(), {0, -1, 0})).warnings, ElementsAre(HasSubstr("up is taken to be -y, not +z")));
}

TEST(Rig, FollowsAnUpHintAndSaysWhenTheCamerasDisagree) {
  const Vector3d y = Vector3d::UnitY();
  EXPECT_THAT(reread(with_up(ring(), y), {.up = y}).warnings, IsEmpty());
  const Calibration calibration = reread(ring(), {.up = y});
  EXPECT_EQ(calibration.up, y);
  EXPECT_THAT(calibration.warnings, ElementsAre(AllOf(HasSubstr("setting up is +y"), HasSubstr("toward +z"))));
}

TEST(Rig, KeepsTheConventionForCamerasOnTheirSides) {
  for (const Cameras& cameras : {arc(4, pi / 2, pi / 2), arc(2, 37 * degree, pi / 2), arc(3, 30 * degree, -pi / 2)}) {
    const Calibration calibration = reread(cameras);
    EXPECT_EQ(calibration.up, Vector3d::UnitZ());
    EXPECT_THAT(calibration.warnings, IsEmpty());
  }
  EXPECT_THAT(reread(with_up(arc(4, pi / 2, pi / 2), Vector3d::UnitY())).warnings,
              ElementsAre(HasSubstr("check the setting up")));
}

void expect_misreadings_named(const Cameras& cameras) {
  EXPECT_THAT([&] { reread(inverted(cameras)); }, is_refused_with("no common place", "seem to be camera-to-world"));
  EXPECT_THAT([&] { reread(with_blender_axes(cameras)); }, is_refused_with("behind them", "Blender"));
  EXPECT_THAT([&] { reread(inverted(with_blender_axes(cameras))); }, is_refused_with("camera-to-world with Blender"));
}

TEST(Rig, NamesPosesOfAnotherConvention) {
  expect_misreadings_named(ring());
  expect_misreadings_named(arc(2, 37 * degree));
}

TEST(Rig, RefusesCamerasThatLookApart) {
  const Cameras apart{aimed("a", {0, 0, 1}, {0, -5, 1}), aimed("b", {1, 1, 1}, {1, 5, 1}),
                      aimed("c", {2, 0, 3}, {2, 0.1, 9})};
  EXPECT_THAT([&] { reread(apart); }, is_refused_with("no common place"));
}

TEST(Rig, AcceptsParallelAndFacingCameras) {
  for (const double roll : {0.0, pi / 2, -pi / 2}) {
    const Cameras stereo{aimed("a", {0, -3, 1}, {0, 0, 1}), aimed("b", {0.12, -3, 1}, {0.12, 0, 1}, roll)};
    expect_same_poses(reread(stereo).cameras, stereo);
    expect_same_poses(reread(scaled(stereo, 1000)).cameras, stereo);
  }
  const Cameras facing{aimed("a", {0, -3, 1}, {0, 0, 1}), aimed("b", {0, 3, 1}, {0, 0, 1})};
  EXPECT_THAT(reread(facing).warnings, IsEmpty());
}

TEST(Rig, AcceptsRoughlyAimedRigsInAnyUnit) {
  Dice dice(1);
  for (int trial = 0; trial < 12; ++trial) {
    const int count = 2 + dice.index(4);
    const double step = dice.uniform(0.6, 2 * pi / count);
    Cameras cameras;
    for (int i = 0; i < count; ++i) {
      const double radius = dice.uniform(2.5, 8);
      cameras.push_back(aimed(std::to_string(i),
                              {radius * std::cos(i * step), radius * std::sin(i * step), dice.uniform(0.8, 2.5)},
                              {dice.normal(0.2), dice.normal(0.2), 1 + dice.normal(0.1)}, dice.normal(0.1)));
    }
    const Calibration calibration = reread(scaled(cameras, std::array{1, 100, 1000}[trial % 3]));
    expect_same_poses(calibration.cameras, cameras);
    EXPECT_EQ(calibration.up, Vector3d::UnitZ());
  }
}

TEST(RealCalibration, RecordingsNeedNoWarningAndShowEveryMisreading) {
  SKIP_WITHOUT_DATA();
  for (const char* recording : {"balance", "walk", "seated"}) {
    SCOPED_TRACE(recording);
    const Calibration calibration = read_calibration(data / "body" / recording / "calibration.toml");
    EXPECT_EQ(calibration.up, Vector3d::UnitZ());
    EXPECT_THAT(calibration.warnings, IsEmpty());
    expect_same_poses(reread(scaled(calibration.cameras, 1000)).cameras, calibration.cameras);
    expect_misreadings_named(calibration.cameras);
  }
}

TEST(RealCalibration, ReadsEachProgramsFile) {
  SKIP_WITHOUT_DATA();
  const auto read = [](const char* file, const CalibrationHints& hints = {}) {
    return read_calibration(data / "body/calibration" / file, hints);
  };
  EXPECT_THAT(names_of(read("pose2sim/Calib_qualisys.toml")), ElementsAre("cam_01", "cam_02", "cam_03", "cam_04"));
  EXPECT_THAT(names_of(read("anipose/calibration.toml", {0.001})), ElementsAre("back", "mid", "side", "top"));

  // Its world is the frame of a camera on its side. Only with rotation_count do the four agree on what is up.
  const Calibration caliscope = read("caliscope/camera_array.toml"), older = read("caliscope/config.toml");
  EXPECT_EQ(caliscope.up, Vector3d::UnitX());
  EXPECT_EQ(names_of(caliscope), names_of(older));
  expect_same_poses(caliscope.cameras, older.cameras);
  EXPECT_NEAR(caliscope.cameras[0].camera_from_world.translation().z(), 1.451538, 1e-6);

  // The file's own Rot_11, which is not read.
  const Calibration easymocap = read("easymocap/intri.yml");
  ASSERT_EQ(easymocap.cameras.size(), 11);
  EXPECT_THAT(Vector3d(easymocap.cameras[0].camera_from_world.linear().row(0)),
              ElementsAre(DoubleNear(0.287431, 1e-5), DoubleNear(-0.957452, 1e-5), DoubleNear(-0.025882, 1e-5)));

  const Calibration panoptic = read("panoptic/calibration_160906_band1.json");
  ASSERT_EQ(panoptic.cameras.size(), 520);
  EXPECT_EQ(panoptic.up, Vector3d(0, -1, 0));
  EXPECT_NEAR(panoptic.cameras[0].camera_from_world.translation().z(), 2.825664691, 1e-9);
  EXPECT_THAT(panoptic.warnings, IsEmpty());
}

}  // namespace
}  // namespace myriad::test
