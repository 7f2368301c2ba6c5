#include "report/events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace myriad {
namespace {

constexpr double brief_seconds = 1, seconds_to_settle = 2;

const char* plural(std::size_t count, const char* ending) { return count == 1 ? "" : ending; }

}  // namespace

const char* to_string(RunEvent::Kind kind) {
  return std::array{"first fix", "lost", "found again", "relocated"}.at(static_cast<std::size_t>(kind));
}

std::string Events::remainder(std::size_t shown) const {
  const std::size_t more = unlisted + listed.size() - std::min(shown, listed.size());
  std::string text = more > 0 ? fmt::format("{} more event{}", more, plural(more, "s")) : "";
  if (brief_losses == 0) return text;
  return fmt::format("{}{}{} loss{} of under a second", text, more > 0 ? ", and " : "", brief_losses,
                     plural(brief_losses, "es"));
}

void EventFinder::add(const ScanRecord& record) {
  const PoseEstimate& estimate = record.estimate;
  const Pose2& pose = estimate.map_from_base;
  stamps_.add(record.time);
  if (scans_ == 0) map_from_base_ = pose, odom_from_base_ = record.odom_from_base;
  const Pose2 step = estimate.odometry_jumped ? Pose2{} : inverse(odom_from_base_) * record.odom_from_base;
  const Pose2 driven_to = map_from_base_ * step;
  progress_ = {stamps_.elapsed(), progress_.metres + std::hypot(step.x, step.y)};
  map_from_base_ = pose;
  odom_from_base_ = record.odom_from_base;
  RunEvent here{RunEvent::Kind::lost, scans_++, record.time, progress_, pose};

  // The clock may be set back.
  if (search_ && search_->found && std::abs(progress_.seconds - search_->found->at.seconds) >= seconds_to_settle) {
    close(*search_, events_);
    search_.reset();
  }
  const bool is_lost = estimate.status == Status::lost, had_fix = !events_.listed.empty();
  if (!search_ && (is_lost || estimate.relocated)) search_ = Search{progress_};
  if (!search_) return;

  Search& search = *search_;
  search.shift = {search.shift.x + pose.x - driven_to.x, search.shift.y + pose.y - driven_to.y};
  search.relocated = search.relocated || estimate.relocated;
  if (is_lost || estimate.relocated) search.found.reset();
  if (is_lost && had_fix && !search.loss) search.loss = here;
  if (estimate.status != Status::tracking || search.found) return;

  here.kind = search.loss ? RunEvent::Kind::found_again : RunEvent::Kind::relocated;
  here.took = {std::max(0.0, progress_.seconds - search.start.seconds), progress_.metres - search.start.metres};
  if (had_fix || search.relocated) here.jump = distance(search.shift, Point{});
  search.found = here;
  if (had_fix) return;
  here.kind = RunEvent::Kind::first_fix;
  events_.listed.push_back(here);
  search_.reset();
}

void EventFinder::close(const Search& search, Events& events) {
  if (search.found && !search.relocated && search.found->at.seconds - search.start.seconds < brief_seconds) {
    ++events.brief_losses;
    return;
  }
  for (const std::optional<RunEvent>& event : {search.loss, search.found}) {
    if (!event) continue;
    if (events.listed.size() < Events::most) {
      events.listed.push_back(*event);
    } else {
      ++events.unlisted;
    }
  }
}

Events EventFinder::events() const {
  Events events = events_;
  if (search_) close(*search_, events);
  return events;
}

}  // namespace myriad
