#include "body/evidence.hpp"

#include <algorithm>
#include <cmath>

namespace myriad::body {
namespace {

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

  std::vector<Stroke<float>> strokes;

 private:
  float nearness_at(int c, float t) const { return std::lerp(nearness_[c][0], nearness_[c][1], t); }

  std::vector<std::array<float, 2>> nearness_;
};

template <class T>
Run append(std::vector<T>& all, auto add) {
  const auto begin = static_cast<std::uint32_t>(all.size());
  add(all);
  return {begin, static_cast<std::uint32_t>(all.size())};
}

void add_outline(std::vector<OutlinePoint>& points, const Observation& seen, const Drawing& body, const Focus& focus,
                 std::uint32_t moving) {
  const float foreign = 45.0F;  // Further from the body than this, a point is someone else's.
  for (std::size_t i = focus.phase % focus.thinning; i < seen.outline.size(); i += focus.thinning) {
    float distances[max_capsules], nearest = infinity, nearest_still = infinity;
    int still = 0;
    for (int c = 0; c < std::ssize(body.strokes); ++c) {
      distances[c] = body.strokes[c].distance_to(seen.outline[i].at);
      nearest = std::min(nearest, distances[c]);
      if (!(moving >> c & 1) && distances[c] < nearest_still)
        std::tie(nearest_still, still) = std::pair(distances[c], c);
    }
    if (nearest > foreign + focus.margin || nearest_still < 1) continue;
    if (nearest < -focus.margin && !focus.limb) continue;
    std::uint32_t capsules = focus.limb ? 1U << still : 0;
    for (int c = 0; c < std::ssize(body.strokes); ++c) {
      if (moving >> c & 1 && distances[c] < std::max(nearest, 0.0F) + focus.margin) capsules |= 1U << c;
    }
    if (capsules & moving) points.push_back({seen.outline[i].at, capsules, seen.outline[i].weight * focus.thinning});
  }
}

/// Calls `visit(capsule, t, length)` at about every `spacing` pixels along some capsules.
void along(const Drawing& body, std::uint32_t capsules, float spacing, const Focus& focus, auto visit) {
  for (int c = 0; c < std::ssize(body.strokes); ++c) {
    if (!(capsules >> c & 1)) continue;
    // A capsule that points at the camera now may not in the poses to come.
    const float length = body.length(c) + body.strokes[c].radius;
    const int count = std::clamp<int>(std::min(length, 400.0F) / spacing + 1, 2, 12);
    for (int k = (focus.phase + c) % focus.thinning; k < count; k += focus.thinning) {
      visit(c, k / (count - 1.0F), focus.thinning * length / count);
    }
  }
}

}  // namespace

Springs ease(const Anatomy& anatomy, const Pose& pose) {
  const Fields give = 1 + (pose.fields - anatomy.rest).abs() / 0.25F;
  Fields pull = 200.0F * anatomy.is_angle * anatomy.stiffness / give + 500.0F * anatomy.is_proportion +
                1500.0F * anatomy.is_girth;
  pull[size_field] = 1000.0F;
  return {anatomy.rest, pull};
}

Selection::Selection(const Anatomy& anatomy, const Observations& seen, const Pose& pose, const Focus& focus,
                     const Springs& springs)
    : of_marks{4.0F, 20.0F}, of_discs{2.0F, 30.0F}, of_outline{2.0F, 15.0F}, overlap_weight(1e5F) {
  const Rig& rig = anatomy.rig;
  const Figure<float> figure = anatomy.figure(pose);
  const std::uint32_t moving = focus.limb ? focus.limb->capsules : ~0U >> (max_capsules - rig.capsule_count);
  std::uint32_t slender = 0, cells = 0;
  for (const auto& limb : anatomy.limbs) slender |= limb.is_paired ? limb.capsules : 0;

  for (const Observation& one : seen) {
    if (one.is_empty()) continue;
    Sight& view = views.emplace_back();
    view.camera = one.camera;
    view.width = one.size.width;
    view.height = one.size.height;
    view.silhouette = std::exchange(cells, cells + one.silhouette.size());
    view.edges = std::exchange(cells, cells + one.edges.size());
    view.cap = one.marks.empty() ? 6000.0F : 20000.0F;
    view.marks = append(marks, [&](auto& all) {
      for (const Mark& mark : one.marks) all.push_back({mark.at, mark.node, 100.0F * mark.weight * mark.weight});
    });
    if (one.silhouette.empty()) continue;

    const Drawing body(rig, figure, one.camera);
    view.outline = append(outline, [&](auto& all) { add_outline(all, one, body, focus, moving); });
    view.capsules = moving;
    for (std::uint32_t i = view.outline.begin; i < view.outline.end; ++i) view.capsules |= outline[i].capsules;
    view.discs = append(probes, [&](auto& all) {
      along(body, moving, 9.0F, focus, [&](int c, float t, float length) { all.push_back({c, t, 0, 2.0F * length}); });
    });
    view.rims = append(probes, [&](auto& all) {
      if (one.edges.empty() || focus.use == Focus::roughly) return;
      along(body, moving & slender, 7.0F, focus, [&](int c, float t, float length) {
        const float weight = 0.7F * length;
        for (const float side : {-1.0F, 1.0F}) {
          if (!focus.limb && body.is_hidden(c, t, side)) {
            view.base += weight * 1.2F;
          } else if (focus.use == Focus::to_compare || focus.limb ||
                     one.outside(body.strokes[c].rim_at(t, side)) < -2.0F) {
            all.push_back({c, t, side, weight});  // On the outline, the silhouette does the same work.
          }
        }
      });
    });
  }

  for (const Contact& contact : anatomy.contacts) {
    if (!((moving >> contact.first | moving >> contact.second) & 1)) continue;
    const float metres = std::min(0.005F * focus.margin, focus.limb ? 1.0F : 0.1F);
    if (clearance(rig, figure, contact.first, contact.second) < metres - 0.02F) contacts.push_back(contact);
  }
  for (int d = 0; d < field_count; ++d)
    habits.push_back({anatomy.low[d], anatomy.high[d], springs.target[d], springs.pull[d]});
}

std::vector<std::uint8_t> all_cells(const Observations& seen) {
  std::vector<std::uint8_t> cells;
  for (const Observation& one : seen) {
    cells.insert(cells.end(), one.silhouette.begin(), one.silhouette.end());
    cells.insert(cells.end(), one.edges.begin(), one.edges.end());
  }
  return cells;
}

float cost_of(const Anatomy& anatomy, const Observations& seen, std::span<const std::uint8_t> cells, const Pose& pose) {
  const auto in_place = [](const auto& values) {
    return Span<std::decay_t<decltype(values[0])>>{values.data(), static_cast<std::uint32_t>(values.size())};
  };
  Body body{anatomy.rig_for(pose), {pose.state(), {}, {}}};
  std::ranges::fill(body.chart.first_used, field_count);
  // Poses are compared by this, so it must not depend on the pose which points count.
  const Selection selection(anatomy, seen, pose, {.margin = 1e3, .use = Focus::to_compare}, ease(anatomy, pose));
  return -body.log_likelihood(State<float>{}, selection.evidence(in_place(cells), in_place));
}

float agreement(const Rig& rig, const Figure<float>& figure, const Observation& seen) {
  constexpr float tolerance = 4, mark_tolerance = 8, foreign = 30;
  const auto fit = [](float distance, float scale) {
    return 1 / (1 + square(square(std::max(distance, 0.0F) / scale)));
  };
  float sum = 0, total = 0;
  for (const Mark& mark : seen.marks) {
    const Vec2<float> at = seen.camera(figure.nodes[mark.node]).at;
    sum += mark.weight * fit(std::hypot(at.x - mark.at.x, at.y - mark.at.y), mark_tolerance);
    total += mark.weight;
  }
  if (seen.silhouette.empty()) return total > 0 ? sum / total : NAN;

  const Drawing body(rig, figure, seen.camera);
  float inside = 0, discs = 0, covered = 0, points = 1;
  along(body, ~0U, 6, {}, [&](int c, float t, float length) {
    const float outside = seen.outside(body.strokes[c].centre_at(t));
    inside += length * fit(outside + body.strokes[c].radius_at(t) / 2, tolerance);
    discs += length;
  });
  for (const OutlinePoint& point : seen.outline) {
    const float distance = body.distance_to(point.at);
    covered += point.weight * fit(distance, tolerance);
    points += point.weight * (distance < foreign);
  }
  const float of_silhouette = inside / discs * std::min(1.0F, covered / points);
  return total > 0 ? (of_silhouette + sum / total) / 2 : of_silhouette;
}

Eigen::MatrixXf steepness(const Anatomy& anatomy, const Observations& seen, const Pose& pose, const Fields& free) {
  // How far the outline moves across itself, and each keypoint's node in any direction.
  struct Gauge {
    int capsule;
    Vec2<float> at;
    float weight;
  };
  const Rig& rig = anatomy.rig;
  const Figure<float> figure = anatomy.figure(pose);
  std::vector<std::vector<Gauge>> gauges(seen.size());
  for (std::size_t v = 0; v < seen.size(); ++v) {
    if (seen[v].silhouette.empty()) continue;
    const Drawing body(rig, figure, seen[v].camera);
    for (int c = 0; c < rig.capsule_count; ++c) {
      const Stroke<float>& stroke = body.strokes[c];
      const auto add = [&](Vec2<float> at, float length) {
        if (body.distance_to(at) > -1) gauges[v].push_back({c, at, std::sqrt(length)});
      };
      for (const float t : {0.2F, 0.8F}) {
        for (const float side : {-1.0F, 1.0F}) add(stroke.rim_at(t, side), body.length(c) / 2);
      }
      add(stroke.centre_at(-stroke.radius / body.length(c)), stroke.radius);
      add(stroke.centre_at(1 + stroke.radius_at(1) / body.length(c)), stroke.radius_at(1));
    }
  }
  std::vector<float> readings;
  const auto read = [&](const Figure<float>& placed) {
    readings.clear();
    for (std::size_t v = 0; v < seen.size(); ++v) {
      Stroke<float> stroke{};
      int drawn = -1;
      for (const Gauge& gauge : gauges[v]) {
        if (std::exchange(drawn, gauge.capsule) != gauge.capsule) draw(rig, placed, seen[v].camera, drawn, stroke);
        readings.push_back(gauge.weight * stroke.distance_to(gauge.at));
      }
      for (const Mark& mark : seen[v].marks) {
        const Vec2<float> at = seen[v].camera(placed.nodes[mark.node]).at;
        for (const float value : {at.x, at.y}) readings.push_back(std::sqrt(100.0F) * mark.weight * value);
      }
    }
    return Eigen::VectorXf(Eigen::VectorXf::Map(readings.data(), std::ssize(readings)));
  };

  constexpr float nudge = 3e-3F;
  const Eigen::VectorXf base = read(figure);
  Eigen::MatrixXf slopes = Eigen::MatrixXf::Zero(field_count, base.size());
  for (int d = 0; d < field_count; ++d) {
    Pose nudged = pose;
    nudged.fields[d] += nudge;
    if (free[d] > 0) slopes.row(d) = (read(anatomy.figure(nudged)) - base) / nudge;
  }
  return slopes * slopes.transpose();
}

}  // namespace myriad::body
