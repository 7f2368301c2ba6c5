#pragma once
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bags/choice.hpp"
#include "bags/link_history.hpp"
#include "formats/tally.hpp"

namespace myriad {

/// Streams a surveyed bag's scans in the order of their stamps. Each waits until the poses round it have been read.
class BagReader {
 public:
  /// Throws InputError with all that the settings leave open, or if no scan has odometry.
  BagReader(Survey survey, const BagSettings& settings);

  std::optional<LogEntry> next();
  double progress() const;
  std::size_t skipped() const;
  std::vector<std::string> warnings() const;
  std::string choice() const { return describe(survey_, choice_); }

 private:
  struct Sweep {
    Scan scan;
    double seconds = 0;
  };
  struct LidarState {
    int index = 0;
    SeriesClock<Sweep> clock{};
    Moment last{};                     ///< Of the last scan handed out.
    std::optional<LogEntry> anchor{};  ///< The last scan whose odometry is not in doubt.
  };
  struct LinkState {
    SeriesClock<Pose3> clock;
    LinkHistory history;
  };

  void read_message();
  void take(const BagMessage& message);
  void queue(const Series& series, Dated<Sweep>&& dated);
  void remember(const Series& series, LinkHistory& history, const Dated<Pose3>& dated);
  void note_stray(const Series& series, std::optional<double> time);

  bool is_first_scan_ready() const;
  std::optional<LogEntry> find_entry();
  std::optional<LogEntry> entry_of(const Moment& moment, Sweep sweep);

  FoundPose pose_at(const Chain& chain, const Moment& moment) const;
  Pose3 mount_at(const ChosenLidar& lidar, const Moment& moment) const;
  Pose2 motion_during(const ChosenLidar& lidar, const Moment& moment, double seconds) const;

  Survey survey_;
  Choice choice_;
  std::map<Series, LidarState> lidars_;
  std::map<Series, LinkState> links_;  ///< Those that are looked up by time.
  std::optional<Bag> bag_;             ///< Until its end.
  Moment now_, handed_out_;
  std::multimap<Moment, Sweep> waiting_;
  std::size_t waiting_bytes_ = 0, scans_ = 0;
  std::optional<LogEntry> first_;
  Tally stray_stamps_, disordered_, unplaced_, tilted_, resting_, skewed_;
};

}  // namespace myriad
