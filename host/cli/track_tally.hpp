#pragma once
#include <optional>
#include <string>
#include <vector>

#include "capture/capture.hpp"
#include "geometry/joint_error.hpp"
#include "report/page.hpp"

namespace myriad {

/// The figures of a tracking run, for summary.json, for the report's headlines and for the terminal.
struct TrackTally {
  const Capture& capture;
  BodyMotion motion{};  ///< As the files have it.
  std::optional<JointErrors> errors{};
  double fps = 0;
  std::size_t tracked = 0, dropped = 0;
  double loop_seconds = 0, smoothing_seconds = 0;
  BodyTracker::Work work{};
  std::vector<float> latencies_ms{};  ///< Of a live run.

  Json json() const;
  std::string text() const;
  void add_headlines(Page& page) const;
};

/// A line for each camera, with its inputs.
std::string pairing_text(const Capture& capture);

}  // namespace myriad
