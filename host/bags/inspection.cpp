#include "bags/inspection.hpp"

#include <fmt/core.h>

#include <set>

#include "bags/bag_reader.hpp"
#include "formats/text.hpp"
#include "myriad/error.hpp"

namespace myriad {
namespace {

using Lines = std::vector<std::string>;

std::string section(const std::string& title, const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += fmt::format("{:<10}{}\n", text.empty() ? title + ":" : "", line);
  return text.empty() ? fmt::format("{:<10}none\n", title + ":") : text;
}

std::string warnings_section(const Lines& warnings) { return warnings.empty() ? "" : section("Warnings", warnings); }

/// Recorders write their caches out of order, so the steps back of their times are not taken for a clock's.
Stamps sorted(Stamps recorded) {
  recorded.origin = recorded.earliest;
  recorded.last = recorded.latest;
  return recorded;
}

std::string rate_text(const Stamps& stamps) {
  return stamps.count > 2 && stamps.rate() > 0 ? fmt::format(" at {:.1f} Hz", stamps.rate()) : "";
}

std::string span_text(const Stamps& stamps) {
  return fmt::format("{:.1f} s, from {:.3f} to {:.3f}", stamps.elapsed(), stamps.earliest, stamps.latest);
}

void add_lidar(Lines& lines, const std::string& title, const LidarSummary& lidar) {
  constexpr double degree = std::numbers::pi / 180;
  const Scan& scan = lidar.example;
  lines.push_back(title);
  lines.push_back(
      fmt::format("  {} scans{}, {}", lidar.stamps.count, rate_text(lidar.stamps), span_text(lidar.stamps)));
  if (scan.ranges.empty()) return;
  lines.push_back(fmt::format("  {} beams from {:.1f} to {:.1f} degrees, {:.4g} to {:.4g} m, {:.0f}% returns",
                              scan.ranges.size(), scan.angle_min / degree,
                              scan.bearing(scan.ranges.size() - 1) / degree, scan.range_min, scan.range_max,
                              100.0 * lidar.returns / lidar.beams));
}

Lines topic_lines(const Survey& survey) {
  std::size_t name_width = 0, type_width = 0;
  for (const auto& [name, topic] : survey.topics) {
    name_width = std::max(name_width, printable(name).size());
    type_width = std::max(type_width, printable(topic.type).size());
  }
  Lines lines;
  for (const auto& [name, topic] : survey.topics) {
    lines.push_back(fmt::format("{:<{}}  {:<{}}  {:>7}{}", printable(name), name_width, printable(topic.type),
                                type_width, topic.recorded.count, rate_text(sorted(topic.recorded))));
  }
  return lines;
}

/// Each link once, under its parent. A frame with two parents, or in a loop, therefore shows twice.
Lines frame_lines(const Survey& survey) {
  constexpr std::size_t deepest_indent = 40;
  std::multimap<std::string, const Series*> unshown;
  std::set<std::string> children;
  for (const auto& [link, summary] : survey.links) {
    if (summary.kind == MessageKind::odometry) continue;
    unshown.emplace(link.parent, &link);
    children.insert(link.frame);
  }
  std::vector<std::string> roots;
  for (const auto& [parent, link] : unshown) roots.push_back(parent);
  std::stable_partition(roots.begin(), roots.end(),
                        [&](const std::string& frame) { return !children.contains(frame); });

  Lines lines;
  for (const std::string& root : roots) {
    if (unshown.contains(root)) lines.push_back(printable(root));
    for (std::vector<std::string> trail{root}; !trail.empty();) {
      const auto next = unshown.lower_bound(trail.back());
      if (next == unshown.end() || next->first != trail.back()) {
        trail.pop_back();
        continue;
      }
      const Series& link = *unshown.extract(next).mapped();
      const LinkSummary& summary = survey.links.at(link);
      lines.push_back(std::string(std::min(2 * trail.size(), deepest_indent), ' ') + printable(link.frame) +
                      (summary.moves ? ", moving" + rate_text(summary.stamps) : ""));
      trail.push_back(link.frame);
    }
  }
  return lines;
}

Lines lidar_lines(const Survey& survey, const BagSettings& settings) {
  Lines lines;
  for (const auto& [scans, summary] : survey.lidars) {
    add_lidar(lines, fmt::format("{}, frame {}", printable(scans.topic), printable(scans.frame)), summary);
    BagSettings alone = settings;
    alone.scan_topics = scans.topic;
    const Choice choice = choose(survey, alone);
    std::string mount = "no usable mount";
    for (const ChosenLidar& lidar : choice.lidars) {
      if (lidar.scans != scans || (lidar.mount.empty() && !lidar.given && scans.frame != choice.base)) continue;
      mount = fmt::format("on {} at {}", printable(choice.base), mount_text(survey, lidar));
    }
    lines.push_back("  " + mount);
  }
  return lines;
}

Lines odometry_lines(const Survey& survey, const Choice& choice) {
  Lines lines;
  for (const auto& [link, summary] : survey.links) {
    const bool is_chosen = !choice.odometry.empty() && choice.odometry.front().link == link;
    if (!is_chosen && summary.kind != MessageKind::odometry) continue;
    lines.push_back(fmt::format("{}: {:.1f} m in {}", link_text(link), summary.metres, span_text(summary.stamps)));
  }
  return lines;
}

std::string inspect_bag(const std::filesystem::path& path, const BagSettings& settings) {
  const Survey survey(path, Survey::Topics::all);
  const Choice choice = choose(survey, settings);
  const std::string contents =
      section("Format", {survey.format}) + section("Recorded", {span_text(sorted(survey.recorded))}) +
      section("Topics", topic_lines(survey)) + section("Frames", frame_lines(survey)) +
      section("Lidars", lidar_lines(survey, settings)) + section("Odometry", odometry_lines(survey, choice));
  if (!choice.problems.empty()) return contents + section("Lacks", choice.problems) + warnings_section(survey.warnings);
  try {
    BagReader reader(survey, settings);
    while (reader.next()) continue;
    return contents + section("Takes", {reader.choice()}) + warnings_section(reader.warnings());
  } catch (const InputError& error) {
    return contents + section("Lacks", {error.what()});
  }
}

std::string inspect_carmen(const std::filesystem::path& path) {
  LogReader log(path);
  LidarSummary lidar;
  double metres = 0;
  std::optional<Pose2> last;
  while (const auto entry = log.next()) {
    lidar.add(entry->scan);
    metres += distance(last.value_or(entry->odom_from_base), entry->odom_from_base);
    last = entry->odom_from_base;
  }
  Lines lines;
  add_lidar(lines, "the front laser", lidar);
  lines.push_back("  on the base at " + mount_text(lifted(lidar.example.base_from_laser)));
  return section("Format", {"CARMEN log"}) + section("Recorded", {span_text(lidar.stamps)}) + section("Lidars", lines) +
         section("Odometry", {fmt::format("{:.1f} m", metres)}) + section("Takes", {log.choice()}) +
         warnings_section(log.warnings());
}

}  // namespace

std::string inspection(const std::filesystem::path& path, const BagSettings& settings) {
  return is_bag(path) ? inspect_bag(path, settings) : inspect_carmen(path);
}

}  // namespace myriad
