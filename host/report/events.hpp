#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/stamps.hpp"
#include "report/point.hpp"
#include "report/scan_record.hpp"

namespace myriad {

/// How far a run has come, or how far it came between two scans.
struct Progress {
  double seconds = 0, metres = 0;
};

/// A turning point of a localization run.
struct RunEvent {
  enum class Kind : std::uint8_t {
    first_fix,    ///< The first `tracking` scan.
    lost,         ///< Never before the first fix.
    found_again,  ///< `tracking` after a loss.
    relocated,    ///< `tracking` after a search replaced a belief that was never `lost`.
  };

  Kind kind = Kind::first_fix;
  std::size_t scan = 0;  ///< Counted from 0.
  double time = 0;       ///< The log's own stamp.
  Progress at{};         ///< Since the first scan.
  Pose2 map_from_base{};
  std::optional<Progress> took{};  ///< To find the robot.
  std::optional<double> jump{};    ///< Metres that the pose moved meanwhile, other than by driving.
};

/// "first fix", "lost", "found again" or "relocated".
const char* to_string(RunEvent::Kind kind);

struct Events {
  static constexpr std::size_t most = 50;

  std::vector<RunEvent> listed;  ///< The first few.
  std::size_t unlisted = 0;      ///< The rest.
  std::size_t brief_losses = 0;  ///< Over within a second, and with no relocation. They are not events.

  /// Whether there is no more to tell than the first fix.
  bool is_uneventful() const { return listed.size() < 2 && brief_losses == 0; }
  /// Says what a list of only so many events leaves out, if anything.
  std::string remainder(std::size_t shown) const;
};

/// Finds the events among a run's scans, in bounded memory. A loss is over once the robot has been found and is not
/// lost again for two seconds, so a status that flickers makes one loss.
class EventFinder {
 public:
  void add(const ScanRecord& record);

  /// As if the run ended here.
  Events events() const;
  Progress progress() const { return progress_; }
  /// The loss from which the robot has not been found, if there is one.
  std::optional<RunEvent> open_loss() const { return search_ && !search_->found ? search_->loss : std::nullopt; }

 private:
  /// The time in which the robot is looked for.
  struct Search {
    Progress start{};
    std::optional<RunEvent> loss{}, found{};
    Point shift{};  ///< The sum of the pose's leaps, so that hops between rivals cancel.
    bool relocated = false;
  };

  static void close(const Search& search, Events& events);

  Events events_;
  std::optional<Search> search_ = Search{};
  Progress progress_;
  std::size_t scans_ = 0;
  Stamps stamps_;
  Pose2 map_from_base_, odom_from_base_;  // At the last scan.
};

}  // namespace myriad
