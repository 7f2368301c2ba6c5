#include "body/skeleton_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numbers>
#include <set>

#include "myriad/error.hpp"

namespace myriad::body {
namespace {

void require(bool holds, const std::string& rule) {
  if (!holds) throw InputError("a skeleton needs " + rule);
}

}  // namespace

void check_entries(const Skeleton& skeleton) {
  const auto nodes = nodes_of(skeleton);
  const auto within = [](double value, double low, double high) { return value >= low && value <= high; };
  const auto are_factors = [&](const auto& factors) {
    return std::ranges::all_of(factors, [&](int f) { return within(f, 0, skeleton.factors.size() - 1.0); });
  };
  require(within(skeleton.height, 0.3, 3), "a height between 0.3 and 3, in metres");
  require(within(skeleton.joints.size(), 2, max_joints), fmt::format("2 to {} joints", max_joints));
  require(nodes.size() <= max_nodes, fmt::format("at most {} joints and points", max_nodes));
  require(within(skeleton.capsules.size(), 1, max_capsules), fmt::format("1 to {} capsules", max_capsules));
  std::set<std::string> names;
  for (const Skeleton::Node& node : nodes) {
    const double earlier = std::min(names.size(), skeleton.joints.size());
    const auto is_plain = [](unsigned char c) { return std::islower(c) || std::isdigit(c) || c == '_'; };
    require(!node.name.empty() && std::ranges::all_of(node.name, is_plain) && names.insert(node.name).second,
            fmt::format("names of small letters, digits and _, each used once, unlike \"{}\"", node.name));
    require(within(node.parent, earlier == 0 ? -1 : 0, earlier - 1), "an earlier joint as the parent of " + node.name);
    require(node.offset.norm() <= skeleton.height && are_factors(node.factors),
            "an offset in metres, and known factors, for " + node.name);
  }
  std::size_t fields = size_field + skeleton.factors.size();
  for (const Skeleton::Joint& joint : skeleton.joints) {
    require(joint.centre.norm() <= std::numbers::pi, "a centre within half a turn for " + joint.name);
    for (const auto& axis : joint.axes) {
      fields += axis.has_value();
      require(!axis || joint.parent >= 0, "a first joint without limits, as it turns freely");
      require(!axis || (within(axis->low, -std::numbers::pi, axis->high) && axis->high <= std::numbers::pi &&
                        within(axis->stiffness, 0.01, 100)),
              "limits within 180 degrees, and a stiffness from 0.01 to 100, for " + joint.name);
    }
  }
  require(fields <= field_count, fmt::format("at most {} angles and factors together, \"size\" included; it has {}",
                                             field_count - size_field, fields - size_field));
  for (const Skeleton::Capsule& capsule : skeleton.capsules) {
    for (int k = 0; k < 2; ++k) {
      require(within(capsule.ends[k], 0, nodes.size() - 1.0) && within(capsule.radii[k], 1e-3, skeleton.height) &&
                  are_factors(capsule.factors),
              "known ends and factors, and radii in metres, for each capsule");
    }
  }
}

void check_stance(const Anatomy& anatomy) {
  const double span = anatomy.span(anatomy.at_rest()), height = anatomy.skeleton.height;
  require(std::abs(span / height - 1) < 0.1,
          fmt::format("to stand along +y, {} m tall as it says; its capsules span {:.2f} m", height, span));
  const Nodes places = anatomy.nodes(anatomy.at_rest());
  const auto nodes = nodes_of(anatomy.skeleton);
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    require(!nodes[n].name.starts_with("left_") || places[n].x() >= 0, "its left toward +x, unlike " + nodes[n].name);
  }
  const Fields ranges = anatomy.is_angle * (anatomy.high - anatomy.low);
  require(ranges.maxCoeff() == 0 || ranges.maxCoeff() > 0.12F, "its limits in degrees; no joint turns by even 7");
}

}  // namespace myriad::body
