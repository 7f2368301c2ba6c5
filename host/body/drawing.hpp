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
    for (int c = 0; c < rig.capsule_count; c += lane_count<Lanes>) packs_.push_back(pack_from(c));
  }

  float length(int c) const { return std::min(1 / std::sqrt(strokes[c].inverse_length2), 400.0F); }

  /// To each capsule in turn.
  std::array<float, max_capsules> distances_to(Vec2<float> point) const {
    std::array<float, max_capsules> distances{};
    for (std::size_t k = 0; k < packs_.size(); ++k)
      packs_[k].distance_to(point).store_unaligned(&distances[k * Lanes::size]);
    return distances;
  }

  float distance_to(Vec2<float> point) const {
    Lanes nearest(infinity);
    for (const Stroke<Lanes>& pack : packs_) nearest = min(nearest, pack.distance_to(point));
    return std::ranges::min(to_lanes(nearest));
  }

  /// Whether a nearer capsule covers a point of this one's rim.
  bool is_hidden(int capsule, float t, float side) const {
    constexpr float apart = 1.01F;
    const Vec2<float> point = strokes[capsule].rim_at(t, side);
    const auto distances = distances_to(point);
    for (int c = 0; c < std::ssize(strokes); ++c) {
      if (c == capsule || distances[c] > -1) continue;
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
  /// A stroke in each lane; the last one fills what is left over.
  Stroke<Lanes> pack_from(int first) const {
    const auto each = [&](auto number_of) {
      return from_lanes<Lanes>([&](int k) { return number_of(strokes[std::min<int>(first + k, strokes.size() - 1)]); });
    };
    return {{each([](auto& s) { return s.start.x; }), each([](auto& s) { return s.start.y; })},
            {each([](auto& s) { return s.axis.x; }), each([](auto& s) { return s.axis.y; })},
            each([](auto& s) { return s.radius; }),
            each([](auto& s) { return s.taper; }),
            each([](auto& s) { return s.inverse_length2; })};
  }

  float nearness_at(int c, float t) const { return std::lerp(nearness_[c][0], nearness_[c][1], t); }

  std::vector<std::array<float, 2>> nearness_;
  std::vector<Stroke<Lanes>> packs_;
};

}  // namespace myriad::body
