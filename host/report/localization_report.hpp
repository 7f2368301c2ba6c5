#pragma once
#include <cstddef>
#include <memory>
#include <span>

#include "localization/scoring.hpp"
#include "myriad/occupancy_grid.hpp"
#include "report/page.hpp"
#include "report/scan_record.hpp"

namespace myriad {

/// Gathers a localization run scan by scan, then draws it: the path, its events, rival poses, the cloud as it
/// converges, and plots over time.
///
///   report.add(record);
///   if (report.wants_cloud()) report.add_cloud(draws);
///
/// A cloud is a few thousand equally weighted poses in the map's frame.
class LocalizationReport {
 public:
  /// The map must outlive the report.
  explicit LocalizationReport(const OccupancyGrid& map);
  ~LocalizationReport();

  /// The belief before the first scan, drawn from a filter of so many particles. Optional.
  void add_prior(std::span<const Pose2> cloud, std::size_t particles);

  void add(const ScanRecord& record);
  /// Whether to hand over the cloud as it is after the scan just added.
  bool wants_cloud() const;
  void add_cloud(std::span<const Pose2> cloud);

  /// `matches` compare the scans that were added with a reference.
  void add_to(Page& page, std::span<const Match> matches = {}) const;

 private:
  struct Run;
  std::unique_ptr<Run> run_;
};

}  // namespace myriad
