#include "cli/localize_tally.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/text.hpp"
#include "report/text.hpp"

namespace myriad {
namespace {

constexpr double poor_fit = 0.6;

Json json_of(const std::optional<Errors>& errors) {
  if (!errors) return nullptr;
  return {{"poses", errors->poses},
          {"median", errors->median},
          {"rmse", errors->rmse},
          {"max", errors->max},
          {"yaw_rmse", errors->yaw_rmse}};
}

std::string length(double metres) {
  return metres < 1 ? fmt::format("{:.1f} cm", 100 * metres) : fmt::format("{:.2f} m", metres);
}

}  // namespace

void LocalizeTally::add(ScanRecord& record, const Scan& scan) {
  const PoseEstimate& estimate = record.estimate;
  record.reference = scorer_.add({record.time, estimate.map_from_base});
  if (scans_ == 0) {
    first_time_ = record.time;
  } else if (!estimate.odometry_jumped) {
    metres_ += distance(last_.odom_from_base, record.odom_from_base);
  } else if (jumps_++ == 0) {
    first_jump_time_ = record.time;
  }
  if (estimate.status == Status::tracking && tracking_++ == 0) fix_ = {scans_, record.time - first_time_, metres_};
  if (estimate.updated) {
    update_ms_.push_back(static_cast<float>(record.milliseconds));
    fits_.push_back(static_cast<float>(estimate.fit));
  }
  blind_ += std::ranges::none_of(scan.ranges, [&](float range) { return scan.is_return(range); });
  filter_ms_ += record.milliseconds;
  most_particles_ = std::max(most_particles_, estimate.particles);
  last_ = record;
  ++scans_;
}

Json LocalizeTally::json() const {
  const Pose2& pose = last_.estimate.map_from_base;
  Json json{
      {"scans", scans_},
      {"updates", update_ms_.size()},
      {"log_seconds", seconds()},
      {"metres_driven", metres_},
      {"odometry_jumps", jumps_},
      {"scans_without_returns", blind_},
      {"median_fit", fits_.empty() ? Json() : Json(quantile(fits_, 0.5))},
      {"tracking_share", tracking_share()},
      {"first_fix", fix_ ? Json{{"scan", fix_->scan}, {"seconds", fix_->seconds}, {"metres", fix_->metres}} : Json()},
      {"final_pose", {pose.x, pose.y, pose.yaw}},
      {"final_status", to_string(last_.estimate.status)},
      {"particles", {{"most", most_particles_}, {"final", last_.estimate.particles}}},
      {"error", json_of(scorer_.errors())},
      {"error_from_first_fix", json_of(fix_ ? errors_once_found() : std::nullopt)},
      {"timings", {{"filter_seconds", filter_ms_ / 1000}}}};
  if (!update_ms_.empty()) {
    json["timings"]["update_ms"] = {
        {"median", quantile(update_ms_, 0.5)}, {"p99", quantile(update_ms_, 0.99)}, {"max", quantile(update_ms_, 1)}};
  }
  return json;
}

std::string LocalizeTally::text() const {
  const Pose2& pose = last_.estimate.map_from_base;
  std::string text = fmt::format("Log:      {} scans, {:.0f} m in {}\n", scans_, metres_, clock_time(seconds()));
  text += fmt::format("Status:   tracking on {:.1f}% of scans", 100 * tracking_share());
  if (fix_ && fix_->scan > 0) text += fmt::format(", first after {:.1f} m", fix_->metres);
  text +=
      fmt::format("; ends {} at {:.3f},{:.3f},{:.3f}\n", to_string(last_.estimate.status), pose.x, pose.y, pose.yaw);
  if (const auto errors = errors_once_found()) {
    text += fmt::format("Error:    median {}, RMSE {}, at most {}, on {} reference poses{}\n", length(errors->median),
                        length(errors->rmse), length(errors->max), errors->poses,
                        fix_ && fix_->scan > 0 ? " from the first fix on" : "");
  }
  if (!update_ms_.empty()) {
    text += fmt::format("Speed:    {} ms an update (median of {}); {} particles at most, {} at the end\n",
                        compact(quantile(update_ms_, 0.5)), update_ms_.size(), compact(most_particles_),
                        compact(last_.estimate.particles));
  }
  return text;
}

void LocalizeTally::add_headlines(Page& page) const {
  const bool searched = fix_ && fix_->scan > 0;
  if (searched) page.add_headline("found after", fmt::format("{:.1f} m", fix_->metres));
  if (const auto errors = errors_once_found()) {
    page.add_headline("median error", length(errors->median));
    page.add_headline(searched ? "RMSE once found" : "RMSE", length(errors->rmse));
  }
  page.add_headline("scans tracking", fmt::format("{:.1f}%", 100 * tracking_share()));
  page.add_headline("most particles", compact(most_particles_));
  if (!update_ms_.empty()) page.add_headline("median update", compact(quantile(update_ms_, 0.5), 2) + " ms");
}

std::vector<std::string> LocalizeTally::warnings() const {
  std::vector<std::string> warnings;
  if (jumps_ > 0) {
    warnings.push_back(fmt::format("ignored {} leap{} in the odometry that no robot could make, the first at time {}",
                                   jumps_, jumps_ == 1 ? "" : "s", stamp_text(first_jump_time_)));
  }
  if (blind_ > 0) {
    warnings.push_back(
        fmt::format("{} of {} scans have no return, so their poses come from odometry alone", blind_, scans_));
  }
  if (update_ms_.size() == 1 && metres_ == 0 && seconds() > 60) {
    warnings.emplace_back("the odometry never moves, so only the first scan was used");
  }
  if (!fits_.empty() && quantile(fits_, 0.5) < poor_fit) {
    warnings.push_back(fmt::format(
        "the scans fit the map poorly ({:.0f}%), so the poses may be wrong; check the map and the initial pose",
        100 * quantile(fits_, 0.5)));
  }
  if (is_scored_ && !scorer_.errors()) {
    warnings.push_back(fmt::format("no reference pose is within 0.01 s of a scan, and the scans run from {} to {}",
                                   stamp_text(first_time_), stamp_text(last_.time)));
  }
  return warnings;
}

}  // namespace myriad
