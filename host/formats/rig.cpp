#include "formats/rig.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "myriad/error.hpp"

namespace myriad {
namespace {

using Cameras = std::span<const Camera>;
using Warnings = std::vector<std::string>;

constexpr double degree = std::numbers::pi / 180;

/// Camera axes in the world.
Eigen::Vector3d image_right(const Camera& camera) { return camera.camera_from_world.linear().row(0); }
Eigen::Vector3d image_up(const Camera& camera) { return -camera.camera_from_world.linear().row(1); }
Eigen::Vector3d forward(const Camera& camera) { return camera.camera_from_world.linear().row(2); }

double angle_between(const Eigen::Vector3d& a, const Eigen::Vector3d& b) {
  return std::atan2(a.cross(b).norm(), a.dot(b));
}

template <class Function>
auto mean_of(Cameras cameras, Function value) {
  auto sum = value(cameras.front());
  for (const Camera& camera : cameras.subspan(1)) sum += value(camera);
  return decltype(sum)(sum / static_cast<double>(cameras.size()));
}

/// The root mean square of the cameras' offsets from their middle, after `projection`.
double spread(Cameras cameras, const Eigen::Matrix3d& projection = Eigen::Matrix3d::Identity()) {
  const Eigen::Vector3d middle = mean_of(cameras, [](const Camera& camera) { return camera.centre(); });
  return std::sqrt(
      mean_of(cameras, [&](const Camera& camera) { return (projection * (camera.centre() - middle)).squaredNorm(); }));
}

/// Places that the cameras may look at: along their axes, from inside the rig to far beyond it.
std::vector<Eigen::Vector3d> places_ahead(Cameras cameras) {
  const double size = spread(cameras);
  std::vector<Eigen::Vector3d> places;
  for (const Camera& camera : cameras) {
    for (int step = -8; step <= 40; ++step)
      places.emplace_back(camera.centre() + size * std::pow(1.15, step) * forward(camera));
  }
  return places;
}

/// How the cameras stand, on average, to the place that is nearest the middle of their images.
struct Aim {
  double miss;      ///< The angle from the optical axis to the place.
  double parallax;  ///< The widest angle between the first camera's line of sight and another's.
  double distance;

  /// Parallel cameras also agree on a place, but it is far off and says nothing.
  bool converges() const { return parallax > 20 * degree && miss < std::min(20 * degree, parallax / 4); }
};

Aim aim_of(Cameras cameras) {
  Aim best{INFINITY, 0, 0};
  for (const Eigen::Vector3d& place : places_ahead(cameras)) {
    const auto sight = [&](const Camera& camera) { return Eigen::Vector3d(place - camera.centre()); };
    const double miss =
        mean_of(cameras, [&](const Camera& camera) { return angle_between(sight(camera), forward(camera)); });
    if (miss >= best.miss) continue;
    best = {miss, 0, mean_of(cameras, [&](const Camera& camera) { return sight(camera).norm(); })};
    for (const Camera& camera : cameras)
      best.parallax = std::max(best.parallax, angle_between(sight(camera), sight(cameras[0])));
  }
  return best;
}

/// Whether some place is in the fields of two cameras, and of a third of them all.
bool share_a_view(Cameras cameras) {
  const auto places = places_ahead(cameras);
  return std::any_of(places.begin(), places.end(), [&](const Eigen::Vector3d& place) {
    const std::size_t seeing = std::count_if(cameras.begin(), cameras.end(), [&](const Camera& camera) {
      const double corner = camera.matrix.col(2).head<2>().norm() / camera.matrix(0, 0);
      return angle_between(place - camera.centre(), forward(camera)) < (camera.fisheye ? corner : std::atan(corner));
    });
    return seeing >= 2 && 3 * seeing >= cameras.size();
  });
}

/// A way in which other programs write a camera's pose.
struct Misreading {
  bool inverse, blender_axes;
  const char* cause;

  Aim aim_of_mended(Cameras cameras) const {
    std::vector<Camera> mended(cameras.begin(), cameras.end());
    for (Camera& camera : mended) {
      Eigen::Isometry3d& pose = camera.camera_from_world;
      if (inverse) pose = pose.inverse();
      if (blender_axes) pose.prerotate(Eigen::AngleAxisd(std::numbers::pi, Eigen::Vector3d::UnitX()));
    }
    return aim_of(mended);
  }
};

constexpr Misreading misreadings[] = {
    {false, true,
     "the place that the cameras point at is behind them, so their axes seem to be Blender's or OpenGL's (y up, "
     "looking down -z)"},
    {true, false,
     "the cameras look at no common place, but would if their poses were inverted, so these seem to be "
     "camera-to-world"},
    {true, true,
     "the cameras look at no common place, but would if their poses were camera-to-world with Blender's axes (y up, "
     "looking down -z)"},
};

/// Cameras side by side, some on their sides, can have the very numbers of an inverted rig that converges.
bool may_stand_side_by_side(Cameras cameras) {
  const double square = std::cos(12 * degree);
  for (const Camera& one : cameras) {
    for (const Camera& other : cameras) {
      const double along = image_up(one).dot(image_up(other)), across = image_up(one).dot(image_right(other));
      if (std::max(std::abs(along), std::abs(across)) < square) return false;
      if (along < -square && cameras.size() > 3) return false;  // More likely a ring than a row with some upside down.
    }
  }
  return true;
}

void check_poses(Cameras cameras, const Aim& aim, const Place& file, Warnings& warnings) {
  constexpr std::string_view remedy = "give world-to-camera poses with OpenCV's axes: x right, y down, z forward";
  const bool shared = aim.converges() || share_a_view(cameras);
  double miss_to_beat = INFINITY;
  if (aim.converges() || (shared && aim.parallax > 60 * degree)) {
    // Misread cameras may meet loosely by chance. It takes several to tell that from a loosely aimed rig.
    miss_to_beat = cameras.size() > 3 && aim.miss > 5 * degree ? aim.miss / 2 : 0;
  }
  const Misreading* likeliest = nullptr;
  for (const Misreading& misreading : misreadings) {
    const Aim mended = misreading.aim_of_mended(cameras);
    if (mended.converges() && mended.miss < miss_to_beat) likeliest = &misreading, miss_to_beat = mended.miss;
  }
  if (likeliest != nullptr) {
    if (!(likeliest->inverse && shared && may_stand_side_by_side(cameras))) {
      throw InputError(file, fmt::format("{}; {}", likeliest->cause, remedy));
    }
    warnings.push_back(
        fmt::format("the cameras stand side by side; if they do not, the poses may be camera-to-world, so {}", remedy));
  }
  if (spread(cameras) <= 1e-6 * cameras[0].centre().norm()) {
    throw InputError(file, "all cameras stand at one point; run the extrinsic calibration");
  }
  if (!shared) throw InputError(file, fmt::format("the cameras look at no common place; {}", remedy));
}

struct Unit {
  const char* name;
  double metres;
};

/// A length in the file's unit, and what it is in metres for rigs that film people.
struct Yardstick {
  const char* meaning;
  double length, low, high;

  bool fits(double unit, double slack = 1) const {
    return length * unit >= low / slack && length * unit <= high * slack;
  }
  std::string text(double unit) const { return fmt::format("the cameras stand {:.3g} m {}", length * unit, meaning); }

  /// The format's own unit if it fits, or the commonest that does, or the nearest.
  Unit likeliest(double own) const {
    std::array<Unit, 3> units{{{"m", 1}, {"mm", 0.001}, {"cm", 0.01}}};
    std::stable_partition(units.begin(), units.end(), [&](const Unit& unit) { return unit.metres == own; });
    const auto misfit = [&](const Unit& unit) {
      return std::max({1.0, low / (length * unit.metres), length * unit.metres / high});
    };
    return *std::min_element(units.begin(), units.end(),
                             [&](const Unit& a, const Unit& b) { return misfit(a) < misfit(b); });
  }
};

double choose_unit(const Yardstick& yardstick, std::optional<double> hint, double own, const Place& file,
                   Warnings& warnings) {
  const Unit judged = yardstick.likeliest(own);
  const double unit = hint.value_or(judged.metres);
  const std::string rival = fmt::format("by the setting unit, {}, whereas in {} {}", yardstick.text(unit), judged.name,
                                        yardstick.text(judged.metres));
  if (!yardstick.fits(unit, 5)) {
    throw InputError(
        file, hint ? rival + "; correct the setting, or leave it out"
                   : fmt::format("even in {}, {}; give the translations in m, cm or mm, as the setting unit allows",
                                 judged.name, yardstick.text(unit)));
  }
  if (hint && unit != judged.metres && !yardstick.fits(unit)) warnings.push_back(rival);
  if (!hint && (unit != own || !yardstick.fits(unit, 1.5))) {
    warnings.push_back(fmt::format("lengths are taken to be in {}, so that {}; the setting unit overrides this",
                                   judged.name, yardstick.text(unit)));
  }
  return unit;
}

Eigen::Vector3d nearest_axis(const Eigen::Vector3d& direction) {
  Eigen::Vector3d axis = Eigen::Vector3d::Zero();
  int index = 0;
  direction.cwiseAbs().maxCoeff(&index);
  axis[index] = direction[index] < 0 ? -1 : 1;
  return axis;
}

std::string axis_name(const Eigen::Vector3d& axis) {
  int index = 0;
  axis.cwiseAbs().maxCoeff(&index);
  return {axis[index] < 0 ? '-' : '+', "xyz"[index]};
}

/// The axis toward which the tops of the images point, if they agree on one.
std::optional<Eigen::Vector3d> evident_up(Cameras cameras) {
  const Eigen::Vector3d mean = mean_of(cameras, image_up), direction = mean.normalized();
  Eigen::Vector3d axis = nearest_axis(mean);
  if (mean.norm() < 0.6 || angle_between(mean, axis) > 40 * degree) return std::nullopt;
  // A row of cameras on their sides agrees too, but would then stand one above the other.
  if (spread(cameras, direction * direction.transpose()) > 0.6 * spread(cameras)) return std::nullopt;
  return axis;
}

Eigen::Vector3d choose_up(Cameras cameras, const std::optional<Eigen::Vector3d>& hint, const Eigen::Vector3d& own,
                          Warnings& warnings) {
  const auto evident = evident_up(cameras);
  Eigen::Vector3d up = hint.value_or(evident.value_or(own));
  const double upright_or_sideways = mean_of(cameras, [&](const Camera& camera) {
    return std::max(image_up(camera).dot(up), std::abs(image_right(camera).dot(up)));
  });
  if (hint && evident && *evident != up) {
    warnings.push_back(fmt::format("the setting up is {}, but the tops of the images point toward {}", axis_name(up),
                                   axis_name(*evident)));
  } else if (!hint && up != own) {
    warnings.push_back(fmt::format(
        "up is taken to be {}, not {}, as the tops of the images point that way; the setting up overrides this",
        axis_name(up), axis_name(own)));
  } else if (!evident && upright_or_sideways < 0.5) {
    warnings.push_back(fmt::format(
        "up is taken to be {}, though the cameras then stand neither upright nor on their sides; check the setting up",
        axis_name(up)));
  }
  return up;
}

std::vector<Camera> turned_upright(const Rig& rig) {
  std::vector<Camera> cameras = rig.cameras;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    cameras[i].camera_from_world.prerotate(
        Eigen::AngleAxisd(90 * degree * rig.quarter_turns[i], Eigen::Vector3d::UnitZ()));
  }
  return cameras;
}

/// The search for a common place grows with the square of the count, and a spread of the cameras finds it too.
std::vector<Camera> some_of(Cameras cameras) {
  const std::size_t count = std::min<std::size_t>(cameras.size(), 16);
  std::vector<Camera> some(count);
  for (std::size_t i = 0; i < count; ++i) some[i] = cameras[i * cameras.size() / count];
  return some;
}

}  // namespace

Calibration settle_rig(Rig rig, const CalibrationHints& hints, const std::filesystem::path& file) {
  Warnings warnings;
  double unit = hints.metres_per_unit.value_or(rig.metres_per_unit);
  if (rig.cameras.size() > 1) {
    const std::vector<Camera> cameras = some_of(rig.cameras);
    const Aim aim = aim_of(cameras);
    check_poses(cameras, aim, {file}, warnings);
    const Yardstick yardstick = aim.converges() ? Yardstick{"from where they look", aim.distance, 1, 15}
                                                : Yardstick{"apart", 2 * spread(cameras), 0.05, 15};
    unit = choose_unit(yardstick, hints.metres_per_unit, rig.metres_per_unit, {file}, warnings);
  }
  for (Camera& camera : rig.cameras) camera.camera_from_world.translation() *= unit;
  const Eigen::Vector3d up = choose_up(turned_upright(rig), hints.up, rig.up, warnings);
  return {std::move(rig.cameras), up, std::move(warnings)};
}

}  // namespace myriad
