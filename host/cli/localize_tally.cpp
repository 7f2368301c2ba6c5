#include "cli/localize_tally.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/text.hpp"
#include "geometry/quantile.hpp"
#include "report/ellipse.hpp"
#include "report/text.hpp"

namespace myriad {
namespace {

constexpr double poor_fit = 0.6, wrong_metres = 1;

std::optional<double> share_of(const std::vector<Match>& matches, const auto& counts) {
  if (matches.empty()) return std::nullopt;
  return static_cast<double>(std::ranges::count_if(matches, counts)) / matches.size();
}

Json json_of(const std::optional<Errors>& errors) {
  if (!errors) return nullptr;
  return {{"poses", errors->poses},
          {"median", errors->median},
          {"rmse", errors->rmse},
          {"max", errors->max},
          {"yaw_rmse", errors->yaw_rmse}};
}

Json json_of(const std::optional<double>& number) { return number ? Json(*number) : Json(); }

Json json_of(const RunEvent& event) {
  const Pose2& pose = event.map_from_base;
  return {{"event", to_string(event.kind)},
          {"scan", event.scan},
          {"time", event.time},
          {"seconds", event.at.seconds},
          {"metres", event.at.metres},
          {"pose", {pose.x, pose.y, pose.yaw}},
          {"took", event.took ? Json{{"seconds", event.took->seconds}, {"metres", event.took->metres}} : Json()},
          {"jump", json_of(event.jump)}};
}

std::string length(double metres) {
  return metres < 1 ? fmt::format("{:.1f} cm", 100 * metres) : fmt::format("{:.2f} m", metres);
}

std::string text_of(const Events& events) {
  constexpr std::size_t most = 9;
  if (events.is_uneventful()) return "";
  const std::string remainder = events.remainder(most);
  std::string text;
  for (std::size_t i = 0; i < std::min(most, events.listed.size()); ++i) {
    const RunEvent& event = events.listed[i];
    text += fmt::format("{:<10}{} {}", i == 0 ? "Events:" : "", clock_time(event.at.seconds), to_string(event.kind));
    if (event.took && event.scan > 0)
      text += fmt::format(" after {:.1f} s and {:.1f} m", event.took->seconds, event.took->metres);
    if (event.jump) text += fmt::format("; the pose jumped {:.1f} m", *event.jump);
    text += '\n';
  }
  return remainder.empty() ? text : fmt::format("{}{:<10}and {}\n", text, "", remainder);
}

}  // namespace

void LocalizeTally::add(ScanRecord& record, const Scan& scan) {
  const PoseEstimate& estimate = record.estimate;
  const Pose2& pose = estimate.map_from_base;
  const auto& reference = record.reference = scorer_.add({record.time, pose});
  holds_reference_.push_back(reference &&
                             position_ellipse(estimate.covariance).holds(reference->x - pose.x, reference->y - pose.y));
  events_.add(record);
  ++statuses_[static_cast<int>(estimate.status)];
  if (scans_ == 0) first_time_ = record.time;
  if (estimate.odometry_jumped && jumps_++ == 0) first_jump_time_ = record.time;
  if (estimate.status == Status::tracking) {
    tracking_scorer_.add({record.time, pose});
    if (!fix_) fix_ = events_.events().listed.front();
  }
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

std::optional<double> LocalizeTally::wrong_tracking_share() const {
  return share_of(tracking_scorer_.matches(), [](const Match& match) { return match.error > wrong_metres; });
}

std::optional<double> LocalizeTally::inside_ellipse_share() const {
  return share_of(matches(), [&](const Match& match) { return holds_reference_[match.estimate]; });
}

Json LocalizeTally::json() const {
  const Events events = events_.events();
  const Pose2& pose = last_.estimate.map_from_base;
  Json json{{"scans", scans_},
            {"updates", update_ms_.size()},
            {"log_seconds", seconds()},
            {"metres_driven", metres()},
            {"odometry_jumps", jumps_},
            {"scans_without_returns", blind_},
            {"median_fit", fits_.empty() ? Json() : Json(quantile(fits_, 0.5))},
            {"tracking_share", share(Status::tracking)},
            {"ambiguous_share", share(Status::ambiguous)},
            {"lost_share", share(Status::lost)},
            {"first_fix",
             fix_ ? Json{{"scan", fix_->scan}, {"seconds", fix_->at.seconds}, {"metres", fix_->at.metres}} : Json()},
            {"events", Json::array()},
            {"unlisted_events", events.unlisted},
            {"brief_losses", events.brief_losses},
            {"final_pose", {pose.x, pose.y, pose.yaw}},
            {"final_status", to_string(last_.estimate.status)},
            {"particles", {{"most", most_particles_}, {"final", last_.estimate.particles}}},
            {"error", json_of(scorer_.errors())},
            {"error_from_first_fix", json_of(fix_ ? errors_once_found() : std::nullopt)},
            {"error_while_tracking", json_of(tracking_scorer_.errors())},
            {"error_smoothed", json_of(smoothed_errors())},
            {"wrong_tracking_share", json_of(wrong_tracking_share())},
            {"inside_ellipse_share", json_of(inside_ellipse_share())},
            {"timings", {{"filter_seconds", filter_ms_ / 1000}}}};
  for (const RunEvent& event : events.listed) json["events"].push_back(json_of(event));
  if (!update_ms_.empty()) {
    json["timings"]["update_ms"] = {
        {"median", quantile(update_ms_, 0.5)}, {"p99", quantile(update_ms_, 0.99)}, {"max", quantile(update_ms_, 1)}};
  }
  return json;
}

std::string LocalizeTally::text() const {
  const Pose2& pose = last_.estimate.map_from_base;
  std::string text = fmt::format("Log:      {} scans, {:.0f} m in {}\n", scans_, metres(), clock_time(seconds()));
  text += fmt::format("Status:   tracking on {:.1f}% of scans", 100 * share(Status::tracking));
  if (fix_ && fix_->scan > 0) text += fmt::format(", first after {:.1f} m", fix_->at.metres);
  for (const Status status : {Status::ambiguous, Status::lost}) {
    if (share(status) > 0) text += fmt::format(", {} on {:.1f}%", to_string(status), 100 * share(status));
  }
  text +=
      fmt::format("; ends {} at {:.3f},{:.3f},{:.3f}\n", to_string(last_.estimate.status), pose.x, pose.y, pose.yaw);
  text += text_of(events_.events());
  if (const auto errors = errors_once_found()) {
    text += fmt::format("Error:    median {}, RMSE {}, at most {}, on {} reference poses{}\n", length(errors->median),
                        length(errors->rmse), length(errors->max), errors->poses,
                        fix_ && fix_->scan > 0 ? " from the first fix on" : "");
  }
  if (const auto errors = tracking_scorer_.errors()) {
    text +=
        fmt::format("Tracking: median {}, RMSE {}; {:.1f}% of these poses are over {} m off\n", length(errors->median),
                    length(errors->rmse), 100 * wrong_tracking_share().value_or(0), wrong_metres);
  }
  if (const auto errors = smoothed_errors()) {
    text += fmt::format("Smoothed: median {}, RMSE {}, at most {}\n", length(errors->median), length(errors->rmse),
                        length(errors->max));
  }
  if (const auto inside = inside_ellipse_share()) {
    text += fmt::format("Ellipse:  the 95% region holds {:.1f}% of the reference poses\n", 100 * *inside);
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
  if (searched) page.add_headline("found after", fmt::format("{:.1f} m", fix_->at.metres));
  if (const auto errors = errors_once_found()) {
    page.add_headline("median error", length(errors->median));
    page.add_headline(searched ? "RMSE from first fix" : "RMSE", length(errors->rmse));
  }
  if (const auto errors = tracking_scorer_.errors(); errors && share(Status::lost) > 0) {
    page.add_headline("RMSE while tracking", length(errors->rmse));
  }
  if (const auto errors = smoothed_errors()) page.add_headline("RMSE smoothed", length(errors->rmse));
  if (const double wrong = wrong_tracking_share().value_or(0); wrong > 0) {
    page.add_headline("tracking, 1 m off", fmt::format("{:.1f}%", 100 * wrong));
  }
  if (const auto inside = inside_ellipse_share()) page.add_headline("inside the 95% ellipse", percent(*inside));
  page.add_headline("scans tracking", fmt::format("{:.1f}%", 100 * share(Status::tracking)));
  if (share(Status::lost) > 0) page.add_headline("scans lost", fmt::format("{:.1f}%", 100 * share(Status::lost)));
  page.add_headline("most particles", compact(most_particles_));
  if (!update_ms_.empty()) page.add_headline("median update", compact(quantile(update_ms_, 0.5), 2) + " ms");
}

std::optional<std::string> LocalizeTally::status_warning() const {
  if (!fix_ && share(Status::lost) > share(Status::ambiguous)) {
    return "the robot was never found, so no pose can be trusted; check that the map is of this place, its resolution, "
           "and the lidar's mount, and that the log outlasts a search that search.particles_per_update spreads";
  }
  if (!fix_) {
    return fmt::format(
        "the status never became tracking in {:.1f} m of driving, so each pose is only the likeliest of "
        "several; give more of the log, or --initial-pose",
        metres());
  }
  const auto loss = events_.open_loss();
  if (!loss) return std::nullopt;
  return fmt::format(
      "the robot was lost {:.1f} s into the run and not found again, so the poses from there on cannot be "
      "trusted; check that it stays on the map, and that the place has not changed",
      loss->at.seconds);
}

std::vector<std::string> LocalizeTally::warnings() const {
  std::vector<std::string> warnings;
  if (const auto warning = status_warning()) warnings.push_back(*warning);
  if (jumps_ > 0) {
    warnings.push_back(fmt::format("ignored {} leap{} in the odometry that no robot could make, the first at time {}",
                                   jumps_, jumps_ == 1 ? "" : "s", stamp_text(first_jump_time_)));
  }
  if (blind_ > 0) {
    warnings.push_back(
        fmt::format("{} of {} scans have no return, so their poses come from odometry alone", blind_, scans_));
  }
  if (update_ms_.size() == 1 && metres() == 0 && seconds() > 60) {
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
