#pragma once
#include "report/page.hpp"
#include "report/plot.hpp"
#include "settings/settings.hpp"
#include "track_sweep.hpp"

// How `myriad bench` shows the body tracker's sweep.
namespace myriad::bench {

Table table_of(const TrackSweep& sweep);

/// Error against time: a line for each back end and count of layers.
Plot plot_of(const TrackSweep& sweep);

Json json_of(const TrackSweep& sweep);

}  // namespace myriad::bench
