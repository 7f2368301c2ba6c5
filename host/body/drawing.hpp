#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "myriad/models/body/scoring.hpp"

namespace myriad::body {

/// A body's capsules in one view.
class Drawing {
 public:
  Drawing(const Rig& rig, const Figure<float>& figure, const Pinhole& camera) : strokes(rig.capsule_count) {
    for (int c = 0; c < rig.capsule_count; ++c) {
      draw(rig, figure, camera, c, strokes[c]);
      const auto nearness = [&](int k) { return camera(figure.nodes[rig.capsules[c].end[k]]).pixels_per_metre; };
      nearness_.push_back({nearness(0), nearness(1)});
    }
  }

  float length(int c) const { return std::min(1 / std::sqrt(strokes[c].inverse_length2), 400.0F); }

  float distance_to(Vec2<float> point) const {
    float nearest = infinity;
    for (const auto& stroke : strokes) nearest = std::min(nearest, stroke.distance_to(point));
    return nearest;
  }

  /// Whether a nearer capsule covers a point of this one's rim.
  bool is_hidden(int capsule, float t, float side) const {
    constexpr float apart = 1.01F;
    const Vec2<float> point = strokes[capsule].rim_at(t, side);
    for (int c = 0; c < std::ssize(strokes); ++c) {
      if (c == capsule || strokes[c].distance_to(point) > -1) continue;
      if (apart * nearness_at(c, strokes[c].share_along(point)) > nearness_at(capsule, t)) return true;
    }
    return false;
  }

  /// Calls `visit(capsule, t, length)` at about every `spacing` pixels along some capsules; or at every so many of
  /// those places.
  void along(std::uint32_t capsules, float spacing, auto visit, int thinning = 1, int phase = 0) const {
    for (int c = 0; c < std::ssize(strokes); ++c) {
      if (!(capsules >> c & 1)) continue;
      // A capsule that points at the camera now may not in the poses to come.
      const float reach = length(c) + strokes[c].radius;
      const int count = std::clamp(reach / spacing + 1, 2.0F, 12.0F);
      for (int k = (phase + c) % thinning; k < count; k += thinning)
        visit(c, k / (count - 1.0F), thinning * reach / count);
    }
  }

  std::vector<Stroke<float>> strokes;

 private:
  float nearness_at(int c, float t) const { return std::lerp(nearness_[c][0], nearness_[c][1], t); }

  std::vector<std::array<float, 2>> nearness_;
};

}  // namespace myriad::body
