#pragma once
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "localization/scoring.hpp"
#include "myriad/scan.hpp"
#include "report/events.hpp"
#include "report/page.hpp"
#include "report/scan_record.hpp"
#include "settings/setting.hpp"

namespace myriad {

/// The figures of a localization run, for summary.json, for the report's headlines and for the terminal.
class LocalizeTally {
 public:
  explicit LocalizeTally(const std::vector<StampedPose>& reference)
      : scorer_(reference), tracking_scorer_(reference), smoothed_scorer_(reference), is_scored_(!reference.empty()) {}

  /// Counts a scan, and fills in its reference pose.
  void add(ScanRecord& record, const Scan& scan);

  void add_smoothed(const StampedPose& pose) { smoothed_scorer_.add(pose); }

  std::size_t scans() const { return scans_; }

  std::vector<Match> matches() const { return scorer_.matches(); }

  // These need a scan.
  Json json() const;
  std::string text() const;
  void add_headlines(Page& page) const;
  std::vector<std::string> warnings() const;

 private:
  /// From the first fix on: until then the pose is only the likeliest of several, and says so.
  std::optional<Errors> errors_once_found() const { return scorer_.errors(fix_ ? fix_->scan : 0); }
  std::optional<Errors> smoothed_errors() const { return smoothed_scorer_.errors(fix_ ? fix_->scan : 0); }
  /// Of the `tracking` poses that have a reference, those over a metre from it.
  std::optional<double> wrong_tracking_share() const;
  std::optional<double> inside_ellipse_share() const;
  double share(Status status) const { return static_cast<double>(statuses_[static_cast<int>(status)]) / scans_; }
  double seconds() const { return events_.progress().seconds; }
  double metres() const { return events_.progress().metres; }
  std::optional<std::string> status_warning() const;

  Scorer scorer_, tracking_scorer_, smoothed_scorer_;
  bool is_scored_;
  EventFinder events_;
  std::size_t scans_ = 0, most_particles_ = 0, jumps_ = 0, blind_ = 0;
  std::array<std::size_t, 3> statuses_{};  // Scans, by `Status`.
  double first_time_ = 0, first_jump_time_ = 0, filter_ms_ = 0;
  std::vector<float> update_ms_, fits_;
  std::vector<bool> holds_reference_;  // For each scan: whether its 95% ellipse does.
  std::optional<RunEvent> fix_;
  ScanRecord last_;
};

}  // namespace myriad
