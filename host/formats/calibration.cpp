#include "myriad/formats/calibration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "formats/calibration_file.hpp"
#include "formats/files.hpp"
#include "formats/rig.hpp"
#include "formats/text.hpp"

namespace myriad {
namespace {

constexpr std::size_t max_cameras = 4096;

using RowMatrix = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

/// Checks one camera's fields, and refuses them under its name.
class CameraBuilder {
 public:
  explicit CameraBuilder(const CameraEntry& entry) : entry_(entry) {}

  Camera build() const {
    Camera camera{.name = entry_.name, .matrix = matrix(), .distortion = distortion(), .fisheye = entry_.fisheye};
    if (!entry_.size.numbers.empty()) {
      constexpr std::string_view remedy = "the image's width and height in pixels";
      const auto& size = numbers(entry_.size, {2}, remedy);
      if (std::min(size[0], size[1]) < 1 || std::max(size[0], size[1]) > 65536) refuse(entry_.size, remedy);
      camera.width = std::lround(size[0]);
      camera.height = std::lround(size[1]);
    }
    camera.camera_from_world.linear() = rotation();
    camera.camera_from_world.translation() = Eigen::Vector3d(numbers(entry_.translation, {3}, "three numbers").data());
    return camera;
  }

 private:
  [[noreturn]] void refuse(const CameraField& field, std::string_view remedy) const {
    const std::size_t shown = std::min<std::size_t>(field.numbers.size(), 16);
    const std::string value = shown == 0
                                  ? "missing"
                                  : fmt::format("[{:.5g}{}]", fmt::join(std::span(field.numbers).first(shown), ", "),
                                                shown < field.numbers.size() ? ", ..." : "");
    throw InputError(field.place, fmt::format("camera {}: {} is {}; give {}", excerpt(entry_.name), excerpt(field.key),
                                              value, remedy));
  }

  const std::vector<double>& numbers(const CameraField& field, std::initializer_list<std::size_t> counts,
                                     std::string_view remedy) const {
    if (std::count(counts.begin(), counts.end(), field.numbers.size()) == 0) refuse(field, remedy);
    for (const double number : field.numbers) {
      if (!(std::abs(number) < 1e12)) refuse(field, "finite numbers, or calibrate the camera again");
    }
    return field.numbers;
  }

  Eigen::Matrix3d matrix() const {
    constexpr std::string_view form = "the rows [fx, 0, cx], [0, fy, cy], [0, 0, 1]";
    const RowMatrix matrix(numbers(entry_.matrix, {9}, form).data());
    if (std::min(matrix(0, 0), matrix(1, 1)) < 10) refuse(entry_.matrix, "focal lengths in pixels, of 10 or more");
    if (!matrix.isUpperTriangular(1e-9) || std::abs(matrix(2, 2) - 1) > 1e-6) refuse(entry_.matrix, form);
    return matrix;
  }

  std::array<double, 8> distortion() const {
    const std::size_t terms = entry_.fisheye ? 4 : 8;
    const std::string_view remedy =
        entry_.fisheye ? "a fisheye's k1 to k4" : "k1, k2, p1, p2, and at most k3 to k6 after them";
    const auto& given = numbers(entry_.distortion, {4, 5, 8, 12, 14}, remedy);
    std::array<double, 8> distortion{};
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (i < terms) distortion[i] = given[i];
      if (i >= terms && given[i] != 0) refuse(entry_.distortion, remedy);
    }
    return distortion;
  }

  Eigen::Matrix3d rotation() const {
    const auto& given = numbers(entry_.rotation, {3, 9}, "a Rodrigues vector or a 3 x 3 rotation matrix");
    if (given.size() == 3) {
      const Eigen::Vector3d vector(given.data());
      // Optimisers leave vectors somewhat longer than a half turn, but not by whole turns.
      if (vector.norm() > 4 * std::numbers::pi) refuse(entry_.rotation, "a Rodrigues vector in radians, not degrees");
      return vector.isZero(0) ? Eigen::Matrix3d::Identity()
                              : Eigen::AngleAxisd(vector.norm(), vector.normalized()).matrix();
    }
    const RowMatrix matrix(given.data());
    if (!matrix.isUnitary(0.01))
      refuse(entry_.rotation, "a rotation matrix, whose rows are perpendicular and of length 1");
    if (matrix.determinant() < 0) refuse(entry_.rotation, "a rotation matrix; this one mirrors");
    return Eigen::Quaterniond(matrix).normalized().matrix();
  }

  const CameraEntry& entry_;
};

CalibrationFile read_by_extension(const std::filesystem::path& file) {
  check_readable(file, wanted_calibration);
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".toml") return read_toml_calibration(file);
  if (extension == ".yml" || extension == ".yaml") return read_easymocap_calibration(file);
  if (extension == ".json") return read_panoptic_calibration(file);
  throw InputError({file}, fmt::format("has the extension {}; give {}", excerpt(extension), wanted_calibration));
}

void check_names(std::span<const CameraEntry> entries) {
  std::set<std::string_view> names;
  for (const CameraEntry& entry : entries) {
    const auto is_control = [](unsigned char c) { return c < ' ' || c == 127; };
    if (entry.name.empty() || std::any_of(entry.name.begin(), entry.name.end(), is_control)) {
      throw InputError(entry.matrix.place,
                       fmt::format("a camera's name is {}; name it as its video is named", excerpt(entry.name)));
    }
    if (!names.insert(entry.name).second) {
      throw InputError(entry.matrix.place,
                       fmt::format("two cameras are named {}; name each as its video is named", excerpt(entry.name)));
    }
  }
}

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const bool plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\';
    quoted += plain ? std::string(1, c) : fmt::format("\\u{:04X}", static_cast<int>(c));
  }
  return quoted + '"';
}

/// All are written as floats, since Python's `toml` refuses a list that mixes integers and floats.
template <class Numbers>
std::string toml_list(const Numbers& numbers) {
  std::vector<std::string> texts;
  for (const double number : numbers)
    texts.push_back(number == std::trunc(number) ? fmt::format("{:.1f}", number) : fmt::format("{}", number));
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

}  // namespace

Calibration read_calibration(const std::filesystem::path& file, const CalibrationHints& hints) {
  const CalibrationFile given = read_by_extension(file);
  if (given.cameras.empty()) throw InputError({file}, fmt::format("has no cameras; give {}", wanted_calibration));
  if (given.cameras.size() > max_cameras) {
    throw InputError({file}, fmt::format("has {} cameras; keep at most {}", given.cameras.size(), max_cameras));
  }
  check_names(given.cameras);

  Rig rig{.metres_per_unit = given.metres_per_unit, .up = given.up};
  std::vector<std::string> unposed, ignored;
  for (const CameraEntry& entry : given.cameras) {
    if (entry.ignored) {
      ignored.push_back(entry.name);
    } else if (entry.rotation.numbers.empty() && entry.translation.numbers.empty()) {
      unposed.push_back(entry.name);
    } else {
      rig.cameras.push_back(CameraBuilder(entry).build());
      rig.quarter_turns.push_back(entry.quarter_turns);
    }
  }
  if (rig.cameras.empty()) {
    throw InputError({file}, "has no camera in use with a rotation and a translation; run the extrinsic calibration");
  }

  Calibration calibration = settle_rig(std::move(rig), hints, file);
  if (!unposed.empty())
    calibration.warnings.push_back(fmt::format("cameras with no pose are left out: {}", fmt::join(unposed, ", ")));
  if (!ignored.empty())
    calibration.warnings.push_back(fmt::format("cameras marked 'ignore' are left out: {}", fmt::join(ignored, ", ")));
  for (std::string& warning : calibration.warnings) warning = fmt::format("{}: {}", file.string(), warning);
  return calibration;
}

void write_calibration(std::ostream& out, std::span<const Camera> cameras) {
  for (const Camera& camera : cameras) {
    const auto& k = camera.distortion;
    const std::size_t terms = k[5] != 0 || k[6] != 0 || k[7] != 0 ? 8 : k[4] != 0 ? 5 : 4;
    const Eigen::AngleAxisd turn(camera.camera_from_world.linear());
    out << fmt::format("[{0}]\nname = {0}\n", toml_string(camera.name));
    if (camera.width > 0) out << fmt::format("size = [{}, {}]\n", camera.width, camera.height);
    out << fmt::format("matrix = [{}, {}, {}]\ndistortions = {}\nrotation = {}\ntranslation = {}\nfisheye = {}\n\n",
                       toml_list(camera.matrix.row(0)), toml_list(camera.matrix.row(1)),
                       toml_list(camera.matrix.row(2)), toml_list(std::span(k).first(terms)),
                       toml_list(Eigen::Vector3d(turn.angle() * turn.axis())),
                       toml_list(camera.camera_from_world.translation()), camera.fisheye);
  }
  out << "[metadata]\nadjusted = false\nerror = 0.0\n";
}

}  // namespace myriad
