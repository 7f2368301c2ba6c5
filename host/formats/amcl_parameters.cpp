#include "formats/amcl_parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "formats/ros_parameters.hpp"
#include "formats/text.hpp"

namespace myriad {
namespace {

constexpr std::string_view wanted = "a Nav2 or ROS 1 parameter file with AMCL's keys, such as max_particles";

/// Parameters that are left out for one reason.
struct Family {
  std::string_view names;  ///< With a space after each.
  std::string_view reason;
  bool is_amcls_own = true;  ///< If not, other nodes have such parameters too.
};

constexpr std::array families{
    Family{"alpha1 alpha2 alpha3 alpha4 alpha5 odom_alpha1 odom_alpha2 odom_alpha3 odom_alpha4 odom_alpha5 ",
           "AMCL's noise grows with the square of a step, so its alphas suit one update rate; see motion.*"},
    Family{"min_particles max_particles pf_err pf_z kld_err kld_z ",
           "a few thousand particles cannot search a map; the count adapts (count.*)"},
    Family{"update_min_d update_min_a ",
           "they save time at the cost of accuracy; see motion.min_distance and min_turn"},
    Family{"max_beams laser_max_beams ", "it saves time at the cost of accuracy; every beam is used"},
    Family{"resample_interval selective_resampling ", "the effective sample size decides when to resample"},
    Family{"recovery_alpha_slow recovery_alpha_fast ", "a search starts by itself when the robot is lost"},
    Family{"z_hit z_rand z_short z_max sigma_hit lambda_short laser_z_hit laser_z_rand laser_z_short laser_z_max "
           "laser_sigma_hit laser_lambda_short laser_likelihood_max_dist ",
           "they are tuned for AMCL's own score of a scan, which is not the one used here; see sensor.* and beam.*"},
    Family{"laser_model_type ", "a choice of tuning; sensor.model is field, and can be set to beam"},
    Family{"do_beamskip beam_skip_distance beam_skip_threshold beam_skip_error_threshold ",
           "sensor.floor allows for beams that end on people"},
    Family{"robot_model_type odom_model_type ", "neither differential nor omnidirectional; see motion.wheels"},
    Family{"laser_min_range laser_max_range ", "off, so the scan's own limits hold"},
    Family{"set_initial_pose initial_pose initial_pose.x initial_pose.y initial_pose.yaw initial_pose_x initial_pose_y "
           "initial_pose_a initial_cov_xx initial_cov_yy initial_cov_aa initial_pose.covariance_x "
           "initial_pose.covariance_y initial_pose.covariance_yaw ",
           "the file sets no start (set_initial_pose is not true, or all is zero), so the map is searched"},
    Family{"initial_pose.z initial_cov_xy initial_cov_xa initial_cov_ya initial_pose.covariance_xy "
           "initial_pose.covariance_xyaw initial_pose.covariance_yyaw ",
           "the start has no height and no correlations"},
    Family{"base_frame_id odom_frame_id scan_topic ",
           "a stock name, which the bag may not use; it is found by itself, or set with bag.*", false},
    Family{"random_seed ", "the generators differ; see --seed", false},
    Family{"global_frame_id map_topic map_service use_map_topic first_map_only initial_pose_topic use_sim_time "
           "transform_tolerance tf_broadcast save_pose_rate gui_publish_rate always_reset_initial_pose "
           "freespace_downsampling introspection_mode std_warn_level_x std_warn_level_y std_warn_level_yaw ",
           "they concern a running ROS node, and myriad reads files", false}};

const Family* family_of(const std::string& name) {
  const std::string word = lower_case(name) + ' ';
  const auto found = std::ranges::find_if(families, [&](const Family& family) {
    return family.names.starts_with(word) || family.names.find(' ' + word) != std::string_view::npos;
  });
  return found == families.end() ? nullptr : &*found;
}

std::string last_part(const std::string& path) { return path.substr(path.rfind('/') + 1); }

bool is_wildcard(const std::string& node) { return node.find('*') != std::string::npos; }

/// Where a file does not say, all but the parameter's own name.
std::string node_of(const RosParameter& parameter) {
  const std::string& path = parameter.path;
  return path.substr(0, std::min({parameter.node_length, path.rfind("/initial_pose/"), path.rfind('/')}));
}

std::string name_within(const std::string& node, const std::string& path) {
  std::string name = path.substr(std::min(node.size() + 1, path.size()));
  std::ranges::replace(name, '/', '.');
  return name;
}

/// Whether a ROS 2 pattern, such as /** or /**/amcl, takes in a node.
bool covers(const std::string& pattern, const std::string& node) {
  return is_wildcard(pattern) && node.starts_with(pattern.substr(0, pattern.find('*'))) &&
         (is_wildcard(last_part(pattern)) || last_part(pattern) == last_part(node));
}

/// The nodes that have AMCL's parameters. Patterns count only where no name is more exact.
std::set<std::string> amcl_nodes(const std::vector<RosParameter>& parameters) {
  std::set<std::string> named, in_any_namespace, unnamed;
  for (const RosParameter& parameter : parameters) {
    const std::string node = node_of(parameter);
    const Family* family = family_of(name_within(node, parameter.path));
    if (family == nullptr || !(family->is_amcls_own || node.empty() || lower_case(last_part(node)) == "amcl")) continue;
    auto& nodes = node.empty() || is_wildcard(last_part(node)) ? unnamed : is_wildcard(node) ? in_any_namespace : named;
    nodes.insert(node);
  }
  if (!named.empty()) return named;
  return in_any_namespace.empty() ? unnamed : in_any_namespace;
}

std::string choose(const std::set<std::string>& nodes, const std::string& name, const std::filesystem::path& file) {
  if (nodes.empty()) throw InputError({file}, fmt::format("has no parameters of AMCL; give {}", wanted));
  if (name.empty() && nodes.size() == 1) return *nodes.begin();
  if (std::string full = name.starts_with('/') ? name : '/' + name; nodes.contains(full)) return full;

  constexpr std::size_t most = 10;
  std::string list;
  std::size_t count = 0;
  for (const std::string& node : nodes) {
    if (++count <= most) list += (count == 1 ? "" : ", ") + excerpt(node);
  }
  if (count > most) list += fmt::format(" and {} more", count - most);
  const std::string cause = name.empty() ? "has several AMCL nodes" : "has no AMCL node " + excerpt(name);
  throw InputError({file}, fmt::format("{}; give --node with one of {}", cause, list));
}

}  // namespace

AmclNode read_amcl_node(const std::filesystem::path& file, const std::string& name) {
  const std::vector<RosParameter> parameters = read_ros_parameters(file, wanted);
  AmclNode amcl{choose(amcl_nodes(parameters), name, file)};
  for (const RosParameter& parameter : parameters) {
    const bool is_ros2 = parameter.node_length != std::string::npos;
    const std::string node = is_ros2 ? node_of(parameter) : amcl.name;
    if (!parameter.path.starts_with(node + '/') || (node != amcl.name && !covers(node, amcl.name))) continue;
    amcl.is_ros2 = amcl.is_ros2 || is_ros2;
    amcl.parameters.push_back({name_within(node, parameter.path), parameter.value, {file, parameter.line}});
  }
  return amcl;
}

std::string_view why_not_carried(const std::string& parameter) {
  const Family* family = family_of(parameter);
  return family == nullptr ? "not known as a parameter of AMCL" : family->reason;
}

}  // namespace myriad
