#include "body/steepness.hpp"

#include "body/drawing.hpp"
#include "body/weights.hpp"

namespace myriad::body {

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
        for (const float value : {at.x, at.y}) readings.push_back(std::sqrt(weights::mark) * mark.weight * value);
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
  Eigen::MatrixXf product = Eigen::MatrixXf::Zero(field_count, field_count);
  return product.selfadjointView<Eigen::Lower>().rankUpdate(slopes);
}

}  // namespace myriad::body
