#include "simulation/flesh.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace myriad {
namespace {

using Eigen::Isometry3d;
using Eigen::Vector3d;

/// A cross-section of an adult of 1.75 m, in millimetres.
struct Section {
  double along, half_width, half_depth, forward;
  Paint Outfit::*paint = nullptr;  ///< From here on, if it changes.
};

/// Sections from 0 to `length` stretch to fit between two joints. Those beyond round the ends off.
struct Profile {
  double length;
  double squareness;  ///< The superellipse's exponent: 2 is an ellipse.
  std::vector<Section> sections;
  int sides = 12;
};

constexpr auto skin = &Outfit::skin, hair = &Outfit::hair, shirt = &Outfit::shirt, trousers = &Outfit::trousers,
               shoes = &Outfit::shoes;

// clang-format off
const Profile trunk{500, 2.4, {
    {-100, 0, 0, -10, trousers}, {-85, 100, 70, -15}, {-45, 158, 106, -18}, {10, 172, 116, -15}, {75, 164, 108, -8},
    {80, 170, 114, -6, shirt}, {140, 157, 108, 0}, {200, 148, 105, 5}, {260, 151, 109, 8}, {320, 159, 116, 10},
    {380, 167, 119, 10}, {440, 172, 108, 4}, {490, 178, 86, -4}, {525, 160, 66, -10}, {555, 95, 58, -14},
    {580, 50, 48, -14}}, 20};
const Profile neck{170, 2, {{20, 62, 60, -10, skin}, {90, 54, 56, -4}, {170, 56, 58, 0}}};
const Profile skull{0, 2.2, {
    {-78, 0, 0, 62, skin}, {-68, 34, 40, 52}, {-40, 57, 70, 28}, {-28, 62, 78, 21}, {0, 70, 90, 13}, {32, 75, 97, 8},
    {48, 77, 99, 7}, {85, 80, 102, 5}, {120, 67, 86, 2}, {146, 40, 52, 0}, {157, 0, 0, 0}}, 20};
const Profile nose{0, 2, {{-8, 0, 0, 102, skin}, {0, 17, 22, 104}, {45, 6, 8, 100}}, 6};
const Profile upper_arm{300, 2, {
    {-52, 0, 0, 0, shirt}, {-36, 37, 40, 0}, {0, 52, 56, 0}, {60, 53, 57, 0}, {150, 49, 55, 2}, {152, 42, 48, 3, skin},
    {230, 39, 44, 2}, {300, 38, 37, 0}, {324, 27, 27, 0}, {336, 0, 0, 0}}};
const Profile forearm{260, 2, {
    {-34, 0, 0, 0, skin}, {-20, 29, 29, 0}, {10, 38, 39, 0}, {65, 40, 44, 0}, {150, 30, 35, 0}, {235, 21, 28, 0},
    {262, 21, 28, 0}, {280, 0, 0, 0}}};
const Profile hand{0, 2.6, {
    {-15, 0, 0, 0, skin}, {0, 19, 28, 0}, {45, 19, 43, 3}, {95, 15, 44, 0}, {150, 11, 35, 0}, {176, 7, 20, 2},
    {182, 0, 0, 2}}};
const Profile thumb{0, 2, {{10, 8, 8, 18, skin}, {50, 14, 15, 44}, {100, 10, 10, 62}, {112, 0, 0, 65}}, 6};
const Profile thigh{430, 2.1, {
    {-75, 0, 0, 0, trousers}, {-48, 58, 66, -3}, {10, 80, 90, -3}, {110, 85, 92, 4}, {220, 75, 82, 7},
    {340, 61, 66, 3}, {430, 56, 59, 2}, {465, 42, 44, 0}, {484, 0, 0, 0}}};
const Profile shank{420, 2, {
    {-52, 0, 0, 0, trousers}, {-32, 43, 45, 0}, {10, 55, 57, 0}, {120, 58, 65, -12}, {240, 49, 53, -6},
    {372, 42, 46, 0}, {374, 30, 35, 0, skin}, {435, 32, 37, 0}}};
// It runs from heel to toe, and its front is the sole.
const Profile shoe{0, 2.8, {
    {-70, 0, 0, 42, shoes}, {-60, 28, 32, 41}, {-20, 38, 44, 31}, {40, 42, 44, 31}, {100, 49, 29, 46},
    {155, 46, 21, 54}, {192, 28, 15, 57}, {202, 0, 0, 58}}};
// clang-format on

/// The frame of a section's plane, given how far along it lies, and by what factor it is wider than drawn.
using Course = std::function<std::pair<Isometry3d, double>(double along)>;

/// Paint that differs from the section's own, given the middle of a patch: how far along, and the degrees from the
/// front.
using Marking = std::function<const Paint*(double along, double degrees)>;

class Sculptor {
 public:
  Sculptor(Mesh& mesh, const Stance& stance, const Outfit& outfit)
      : mesh_(mesh), stance_(stance), outfit_(outfit), scale_(stance.size / 1000) {}

  void add_trunk() {
    const Isometry3d &low = stance_.pelvis, &high = stance_.chest;
    const Vector3d chord = high.translation() - low.translation();
    const Vector3d start = low.linear().col(1) * chord.norm(), end = high.linear().col(1) * chord.norm();
    const double hips = widening(stance_.legs, 90), shoulders = widening(stance_.arms, 185);
    const auto course = [&](double along) {
      // The spine is a cubic that leaves the pelvis and meets the chest along their own axes.
      const double within = std::clamp(along, 0.0, trunk.length), t = within / trunk.length;
      const Vector3d centre =
          low.translation() + t * t * (3 - 2 * t) * chord + t * (1 - t) * ((1 - t) * start - t * end);
      const Eigen::Quaterniond turn = Eigen::Quaterniond(low.linear()).slerp(t, Eigen::Quaterniond(high.linear()));
      const Isometry3d frame =
          Eigen::Translation3d(centre) * turn * Eigen::Translation3d(0, (along - within) * scale_, 0);
      return std::pair(frame, std::lerp(hips, shoulders, t * t));
    };
    loft(trunk, course, [&](double along, double degrees) {
      return along > 320 && along < 380 && degrees < 40 ? &outfit_.print : nullptr;
    });
  }

  void add_head() {
    const Vector3d base = stance_.chest.translation(), rise = stance_.head.translation() - base;
    add(neck, {Eigen::Translation3d(base) * turned_along(stance_.chest, rise), rise.norm()});
    add(nose, {stance_.head});
    add(skull, {stance_.head}, [&](double along, double degrees) -> const Paint* {
      static constexpr Paint lips{{170, 100, 92}};
      if (along > -40 && along < -28 && degrees < 18) return &lips;
      const bool is_eye = along > 32 && along < 48 && degrees > 18 && degrees < 36;
      const double hairline = degrees < 60 ? 85 : degrees < 105 ? 48 : -28;
      return is_eye || along > hairline ? &(outfit_.*hair) : nullptr;
    });
  }

  void add_limbs(int side) {
    const Stance::Limb &arm = stance_.arms[side], &leg = stance_.legs[side];
    add(upper_arm, arm[0]);
    add(forearm, arm[1]);
    add(hand, arm[2]);
    add(thumb, arm[2]);
    add(thigh, leg[0]);
    add(shank, leg[1]);
    add(shoe, {leg[2].frame * Eigen::AngleAxisd(std::numbers::pi / 2, Vector3d::UnitX())});
  }

 private:
  static Eigen::Quaterniond turned_along(const Isometry3d& frame, const Vector3d& direction) {
    const Vector3d y = frame.linear().col(1), half_way = (y + direction.normalized()).normalized();
    const Vector3d axis = y.cross(half_way);
    return Eigen::Quaterniond(y.dot(half_way), axis.x(), axis.y(), axis.z()) * Eigen::Quaterniond(frame.linear());
  }

  /// How much wider the trunk must be to reach a pair of limbs, which an adult has `usual` mm from the middle.
  double widening(const std::array<Stance::Limb, 2>& pair, double usual) const {
    const double actual = (pair[0][0].start() - pair[1][0].start()).norm() / 2 / scale_;
    return std::clamp(1 + (actual - usual) / 175, 0.8, 1.25);
  }

  void add(const Profile& profile, const BodySegment& segment, const Marking& marking = {}) {
    const auto course = [&](double along) {
      const double within = std::clamp(along, 0.0, profile.length);
      const double metres = (along - within) * scale_ + (within > 0 ? within / profile.length * segment.length : 0);
      return std::pair(segment.frame * Eigen::Translation3d(0, metres, 0), 1.0);
    };
    loft(profile, course, marking);
  }

  void loft(const Profile& profile, const Course& course, const Marking& marking) {
    // The seam is at the back.
    const auto angle_of = [&](double column) { return std::numbers::pi * (2 * column / profile.sides - 1); };
    const auto squared_off = [&](double x) { return std::copysign(std::pow(std::abs(x), 2 / profile.squareness), x); };
    std::vector<std::array<double, 2>> outline;
    for (int column = 0; column <= profile.sides; ++column) {
      outline.push_back({squared_off(std::sin(angle_of(column))), squared_off(std::cos(angle_of(column)))});
    }

    const double girth = 6 * std::ranges::max(profile.sections, {}, &Section::half_width).half_width / 1000;
    const double grain_start = 0.37 * mesh_.sheet_ends.size();
    std::vector<Mesh::Vertex> grid;
    std::vector<Paint> paints;
    for (const Section& section : profile.sections) {
      const auto [frame, wider] = course(section.along);
      for (int column = 0; column <= profile.sides; ++column) {
        const auto [x, z] = outline[column];
        const Vector3d local(x * section.half_width * wider, 0, z * section.half_depth + section.forward);
        const float u = grain_start + girth * column / profile.sides, v = 1 + section.along / 1000;
        grid.push_back({frame * (local * scale_), {u, v}});
      }
      paints.push_back(section.paint != nullptr ? outfit_.*section.paint : paints.back());
    }
    mesh_.add_sheet(grid, profile.sides + 1, [&](int row, int column) {
      const double along = (profile.sections[row].along + profile.sections[row + 1].along) / 2;
      const Paint* mark = marking ? marking(along, std::abs(angle_of(column + 0.5)) * 180 / std::numbers::pi) : nullptr;
      return mark != nullptr ? *mark : paints[row];
    });
  }

  Mesh& mesh_;
  const Stance& stance_;
  const Outfit& outfit_;
  double scale_;  ///< Metres on this body for each millimetre of a profile.
};

}  // namespace

void add_body(Mesh& mesh, const Stance& stance, const Outfit& outfit) {
  Sculptor sculptor(mesh, stance, outfit);
  sculptor.add_trunk();
  sculptor.add_head();
  sculptor.add_limbs(0);
  sculptor.add_limbs(1);
}

std::array<Vector3d, landmark_names.size()> landmarks_of(const Stance& stance) {
  const auto on = [&](const Isometry3d& frame, double x, double y, double z) -> Vector3d {
    return frame * (Vector3d(x, y, z) * stance.size / 1000);
  };
  std::array<Vector3d, landmark_names.size()> points{on(stance.head, 0, 5, 122), on(stance.head, 0, 157, 0)};
  for (std::size_t side = 0; side < 2; ++side) {
    const Stance::Limb &arm = stance.arms[side], &leg = stance.legs[side];
    const double out = side == 0 ? 1 : -1;
    std::size_t index = 2 + side;
    for (const Vector3d& point :
         {on(stance.head, 32 * out, 40, 92), on(stance.head, 75 * out, 25, 0), arm[0].start(), arm[1].start(),
          arm[2].start(), leg[0].start(), leg[1].start(), leg[2].start(), on(leg[2].frame, -20 * out, -55, 180),
          on(leg[2].frame, 38 * out, -58, 150), on(leg[2].frame, 0, -52, -58)}) {
      points[index] = point;
      index += 2;
    }
  }
  return points;
}

}  // namespace myriad
