#include "body/evidence.hpp"

#include <algorithm>
#include <cmath>

namespace myriad::body {
namespace {

template <class T>
Run append(std::vector<T>& all, auto add) {
  const auto begin = static_cast<std::uint32_t>(all.size());
  add(all);
  return {begin, static_cast<std::uint32_t>(all.size())};
}

void add_outline(std::vector<OutlinePoint>& points, const Observation& seen, const Drawing& body, const Focus& focus,
                 std::uint32_t moving) {
  constexpr float foreign = 45;  // Further from the body than this, a point is someone else's.
  for (std::size_t i = focus.phase % focus.thinning; i < seen.outline.size(); i += focus.thinning) {
    const auto distances = body.distances_to(seen.outline[i].at);
    float nearest = infinity, nearest_still = infinity;
    int still = 0;
    for (int c = 0; c < std::ssize(body.strokes); ++c) {
      nearest = std::min(nearest, distances[c]);
      if (!(moving >> c & 1) && distances[c] < nearest_still)
        std::tie(nearest_still, still) = std::pair(distances[c], c);
    }
    if (nearest > foreign + focus.margin || nearest_still < 1) continue;
    if (nearest < -focus.margin && !focus.limb) continue;
    const float reach = std::max(nearest, 0.0F) + focus.margin;
    std::uint32_t capsules = focus.limb ? 1U << still : 0;
    for (int c = 0; c < std::ssize(body.strokes); ++c) capsules |= moving & std::uint32_t{distances[c] < reach} << c;
    if (capsules & moving) points.push_back({seen.outline[i].at, capsules, seen.outline[i].weight * focus.thinning});
  }
}

}  // namespace

Springs ease(const Anatomy& anatomy, const Pose& pose) {
  const Fields give = 1 + (pose.fields - anatomy.rest).abs() / weights::give;
  Fields pull = weights::angle * anatomy.is_angle * anatomy.stiffness / give +
                (anatomy.is_girth > 0).select(weights::girth, weights::length * anatomy.is_proportion);
  pull[size_field] = weights::size;
  return {anatomy.rest, pull};
}

std::vector<Habit> habits_of(const Anatomy& anatomy, const Springs& springs) {
  std::vector<Habit> habits(field_count);
  for (int d = 0; d < field_count; ++d)
    habits[d] = {anatomy.low[d], anatomy.high[d], springs.target[d], springs.pull[d]};
  return habits;
}

Selection::Selection(const Anatomy& anatomy, const Observations& seen, const Pose& pose, const Focus& focus) {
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
    view.cap = one.is_labelled() ? weights::keypoint_cap : weights::silhouette_cap;
    view.marks = append(marks, [&](auto& all) {
      for (const Mark& mark : one.marks) all.push_back({mark.at, mark.node, weights::mark * mark.weight * mark.weight});
    });
    if (one.silhouette.empty()) continue;

    const Drawing body(rig, figure, one.camera);
    view.outline = append(outline, [&](auto& all) { add_outline(all, one, body, focus, moving); });
    view.capsules = moving;
    for (std::uint32_t i = view.outline.begin; i < view.outline.end; ++i) view.capsules |= outline[i].capsules;
    view.discs = append(probes, [&](auto& all) {
      constexpr float spacing = 9;
      const auto add = [&](int c, float t, float length) { all.push_back({c, t, 0, weights::disc * length}); };
      body.along(moving, spacing, add, focus.thinning, focus.phase);
    });
    if (!one.edges.empty() && focus.use != Focus::roughly) add_rims(view, one, body, moving & slender, focus);
  }

  for (const Contact& contact : anatomy.contacts) {
    if (!((moving >> contact.first | moving >> contact.second) & 1)) continue;
    // Only those that the poses to come may bring together.
    const float metres = std::min(0.005F * focus.margin, focus.limb ? 1.0F : 0.1F);
    if (clearance(rig, figure, contact.first, contact.second) < metres - 0.02F) contacts.push_back(contact);
  }
}

void Selection::add_rims(Sight& view, const Observation& seen, const Drawing& body, std::uint32_t capsules,
                         const Focus& focus) {
  constexpr float spacing = 7, on_outline = 2;
  const auto add = [&](int c, float t, float length) {
    for (const float side : {-1.0F, 1.0F}) {
      if (!focus.limb && body.is_hidden(c, t, side)) {
        view.base += weights::rim * length * weights::hidden_rim;
      } else if (focus.use == Focus::to_compare || focus.limb ||
                 seen.outside(body.strokes[c].rim_at(t, side)) < -on_outline) {
        probes.push_back({c, t, side, weights::rim * length});  // On the outline, the silhouette does the same work.
      }
    }
  };
  view.rims = append(probes, [&](auto& /*all*/) { body.along(capsules, spacing, add, focus.thinning, focus.phase); });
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
  // Poses are compared by this, so it must not depend on the pose which points count.
  const Selection selection(anatomy, seen, pose, {.margin = 1e3, .use = Focus::to_compare});
  const std::vector<Habit> habits = habits_of(anatomy, ease(anatomy, pose));
  return body::cost_of(anatomy.rig_for(pose), pose.state(),
                       selection.evidence(in_place(cells), in_place(habits), in_place));
}

}  // namespace myriad::body
