#include "simulation/studio.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "settings/settings.hpp"
#include "simulation/camera_rig.hpp"
#include "simulation/flesh.hpp"
#include "simulation/raster.hpp"
#include "simulation/studio_room.hpp"

namespace myriad {
namespace {

using Eigen::Vector3d;

constexpr double max_seconds = 3600, max_action_radius = 25;
constexpr double camera_gap = 3, bystander_gap = 0.8;  ///< Beyond the action, in metres.
constexpr double deepest_dip = 0.05;
constexpr int noise_margin = 128, noise_zero = 128;

std::size_t count_frames(double seconds, double fps) {
  if (seconds > max_seconds) {
    throw ClipError(
        fmt::format("lasts {:.0f} s, and at most {} s are simulated; check its Frame Time, or set "
                    "first_frame and last_frame",
                    seconds, max_seconds));
  }
  // Files round the frame time, as in .0083333, which must not cost the last frame.
  return static_cast<std::size_t>(seconds * fps * (1 + 1e-4)) + 1;
}

cv::Mat expose(const cv::Mat& scene, double gain, const cv::Mat& noise, Dice& dice) {
  const cv::Point corner{static_cast<int>(dice.index(noise_margin)), static_cast<int>(dice.index(noise_margin))};
  cv::Mat image;
  cv::addWeighted(scene, gain, noise(cv::Rect(corner, scene.size())), 1, -noise_zero, image);
  return image;
}

/// As a detector would report them: scattered by `sd` metres, and now and then missing.
Keypoints detect(const Stance& stance, const Camera& camera, double sd, Dice& dice) {
  constexpr double miss_rate = 0.02;
  const auto landmarks = landmarks_of(stance);
  Keypoints keypoints;
  for (std::size_t i = 0; i < landmarks.size(); ++i) {
    const auto pixel = camera.project(landmarks[i] + Vector3d{dice.normal(sd), dice.normal(sd), dice.normal(sd)});
    if (!pixel || dice.chance(miss_rate)) continue;
    const Keypoint found{static_cast<float>(pixel->x()), static_cast<float>(pixel->y()),
                         static_cast<float>(dice.uniform(0.6, 0.95))};
    if (cv::Rect2f(0, 0, camera.width, camera.height).contains({found.x, found.y})) keypoints[i] = found;
  }
  return keypoints;
}

}  // namespace

void declare(Settings& settings, StudioSettings& studio) {
  settings.add("unit", studio.clip.unit, "m", {1e-6, 1000},
               "One of the clip's units. If null, it is judged from the length of the legs.");
  settings.add("up", studio.clip.up, {{"x", ClipAxis::x}, {"y", ClipAxis::y}, {"z", ClipAxis::z}},
               "The clip's up axis. If null, it is the one along which the skeleton stands.");
  settings.add("first_frame", studio.clip.first_frame, "", {0, 1e9},
               "The clip's first frame to play, from 0. If null, only an added opening pose is skipped.");
  settings.add("last_frame", studio.clip.last_frame, "", {0, 1e9}, "The clip's last frame to play. If null, its end.");
  settings.add("cameras", studio.cameras, "", {2, 16}, "How many cameras stand round the action.");
  settings.add("width", studio.width, "px", {64, 4096}, "The width of each image.");
  settings.add("height", studio.height, "px", {64, 4096}, "The height of each image.");
  settings.add("fps", studio.fps, "Hz", {1, 1000}, "The cameras' frame rate.");
  settings.add("seed", studio.seed, "Chooses the room, the cameras' places and lenses, and the noise.");
  settings.add("noise", studio.noise, "grey levels", {0, 30}, "The standard deviation of the sensors' noise.");
  settings.add("exposure_drift", studio.exposure_drift, "", {0, 0.5},
               "By what share each camera's brightness wanders up and down.");
  settings.add("bystander", studio.bystander, "A second person walks round the action, past each camera.");
  settings.add("masks", studio.masks, "Also give exact masks of the people.");
  settings.add("keypoints", studio.keypoints, "Also give noisy keypoints of the people.");
  settings.add("keypoint_noise", studio.keypoint_noise, "m", {0, 0.5},
               "The standard deviation of a keypoint along each axis, at the person.");
}

StudioSimulation::StudioSimulation(BvhClip clip, const StudioSettings& settings)
    : settings_(checked(settings)),
      performer_(std::move(clip), settings.clip),
      walker_(stride_clip()),
      frames_(count_frames(performer_.seconds(), settings.fps)) {
  const std::vector<Vector3d> action = centre_action();
  const double radius = action_radius_ + camera_gap;
  const double top = std::ranges::max(action, {}, [](const Vector3d& point) { return point.z(); }).z();

  Dice dice(settings.seed);
  const Mesh room = furnish_room(radius + 0.3, std::max(3.6, top + 0.5), dice);
  cameras_ = place_cameras(settings.cameras, settings.width, settings.height, radius, action, dice);
  for (const Camera& camera : cameras_) {
    cv::Mat no_mask;
    draw_mesh(room, camera, rooms_.emplace_back(cv::Mat::zeros(camera.height, camera.width, CV_8UC3)), no_mask);
  }
  noise_.create(settings.height + noise_margin, settings.width + noise_margin, CV_8UC3);
  cv::RNG(settings.seed).fill(noise_, cv::RNG::NORMAL, cv::Scalar::all(noise_zero), cv::Scalar::all(settings.noise));
}

/// Sets `shift_` and `action_radius_`, and gives points that enclose the action.
std::vector<Vector3d> StudioSimulation::centre_action() {
  std::vector<Vector3d> action;
  std::vector<double> lowest;
  Eigen::AlignedBox3d whole;
  const std::size_t step = std::max(1.0, settings_.fps / 20);
  for (std::size_t frame = 0; frame < frames_ + step - 1; frame += step) {
    Mesh mesh;
    add_body(mesh, subject_at(frame), subject_outfit);
    // The outermost vertex toward each face, edge and corner of a cube.
    Eigen::AlignedBox3d box;
    for (int code = 0; code < 27; ++code) {
      const Eigen::Vector3i toward(code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1);
      const auto reach = [x = toward.x(), y = toward.y(), z = toward.z()](const Mesh::Vertex& vertex) {
        const double* p = vertex.position.data();
        return x * p[0] + y * p[1] + z * p[2];
      };
      box.extend(action.emplace_back(std::ranges::max_element(mesh.vertices, {}, reach)->position));
    }
    whole.extend(box);
    lowest.push_back(box.min().z());
  }
  if (whole.sizes().maxCoeff() > 2 * max_action_radius) {
    throw ClipError(fmt::format("the action spans {:.0f} m, and the room holds {} m; set first_frame and last_frame",
                                whole.sizes().maxCoeff(), 2 * max_action_radius));
  }

  // A clip's floor is seldom at zero. It is where the body's lowest point often is, which may dip a little below.
  std::ranges::sort(lowest);
  const double floor = std::min(lowest[lowest.size() / 5], lowest.front() + deepest_dip);
  shift_ = -Vector3d(whole.center().x(), whole.center().y(), floor);
  for (Vector3d& point : action) {
    point += shift_;
    action_radius_ = std::max(action_radius_, point.head<2>().norm());
  }
  return action;
}

Stance StudioSimulation::subject_at(std::size_t frame) const {
  Stance stance = performer_.at(time(frame));
  stance.move(Eigen::Isometry3d(Eigen::Translation3d(shift_)));
  return stance;
}

/// The stride, which heads along -y, is repeated and bent into a circle.
Stance StudioSimulation::bystander_at(std::size_t frame) const {
  const auto walked = [](const Stance& stance) { return -stance.pelvis.translation().y(); };
  const double period = walker_.seconds(), radius = action_radius_ + bystander_gap;
  Stance stance = walker_.at(std::fmod(time(frame), period));
  const double metres = std::floor(time(frame) / period) * walked(walker_.at(period)) + walked(stance);
  stance.move(Eigen::AngleAxisd(metres / radius, Vector3d::UnitZ()) * Eigen::Translation3d(-radius, walked(stance), 0));
  return stance;
}

std::vector<cv::Mat> StudioSimulation::backgrounds() const {
  Dice dice(settings_.seed);
  std::vector<cv::Mat> images;
  images.reserve(rooms_.size());
  for (const cv::Mat& room : rooms_) images.push_back(expose(room, 1, noise_, dice));
  return images;
}

std::vector<View> StudioSimulation::views(std::size_t frame) const {
  std::vector<Stance> people{subject_at(frame)};
  if (settings_.bystander) people.push_back(bystander_at(frame));
  Mesh mesh;
  for (std::size_t i = 0; i < people.size(); ++i) add_body(mesh, people[i], i == 0 ? subject_outfit : bystander_outfit);

  // Apart, so that asking for keypoints leaves the images as they were.
  const std::uint64_t stream = (settings_.seed << 32) + 2 * (frame + 1);
  Dice drifts(settings_.seed), sensors(stream), detector(stream + 1);
  std::vector<View> views(cameras_.size());
  for (std::size_t i = 0; i < views.size(); ++i) {
    const Camera& camera = cameras_[i];
    View& view = views[i];
    cv::Mat scene = rooms_[i].clone();
    if (settings_.masks) view.mask = cv::Mat::zeros(scene.size(), CV_8U);
    draw_shadows(mesh, camera, scene);
    draw_mesh(mesh, camera, scene, view.mask);

    const double period = drifts.uniform(4, 9), phase = drifts.uniform(0, 1);
    const double gain = 1 + settings_.exposure_drift * std::sin(2 * std::numbers::pi * (time(frame) / period + phase));
    view.image = expose(scene, gain, noise_, sensors);

    if (!settings_.keypoints) continue;
    for (const Stance& person : people) {
      const Keypoints found = detect(person, camera, settings_.keypoint_noise, detector);
      if (std::ranges::max(found, {}, &Keypoint::confidence).confidence > 0) view.people.push_back(found);
    }
    if (detector.chance(0.5)) std::ranges::reverse(view.people);
  }
  return views;
}

JointTable StudioSimulation::reference() const {
  const auto index_of = [](std::string_view name) {
    return std::ranges::find(landmark_names, name) - landmark_names.begin();
  };
  const auto ears = index_of("left_ear"), first = index_of("left_shoulder"), end = index_of("right_ankle") + 1;

  JointTable table;
  table.names = {"pelvis", "neck", "head"};
  table.names.insert(table.names.end(), landmark_names.begin() + first, landmark_names.begin() + end);
  for (std::size_t frame = 0; frame < frames_; ++frame) {
    const Stance stance = subject_at(frame);
    const auto points = landmarks_of(stance);
    std::vector<Vector3d> row{stance.pelvis.translation(), stance.chest.translation(),
                              (points[ears] + points[ears + 1]) / 2};
    row.insert(row.end(), points.begin() + first, points.begin() + end);
    table.frames.push_back(std::move(row));
    table.times.push_back(time(frame));
  }
  return table;
}

}  // namespace myriad
