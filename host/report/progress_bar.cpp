#include "report/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "report/text.hpp"

namespace myriad {
namespace {

std::string gauge(double fraction, double seconds_so_far) {
  constexpr int cells = 24;
  std::string done, to_do;
  for (int cell = 0; cell < cells; ++cell) cell + 0.5 < fraction* cells ? done += "━" : to_do += "─";
  const bool can_forecast = fraction > 0 && seconds_so_far >= 0.5;
  const std::string left = can_forecast ? clock_time(seconds_so_far * (1 - fraction) / fraction) : "-:--";
  return fmt::format("{}{} {:3.0f}%  {} left  ", done, to_do, std::floor(100 * fraction), left);
}

}  // namespace

ProgressBar::ProgressBar(bool quiet, std::FILE* stream)
    : stream_(stream), enabled_(!quiet && isatty(fileno(stream)) == 1) {}

void ProgressBar::update(double fraction, std::string_view status) {
  if (!enabled_) return;
  const double seconds = watch_.seconds();
  if (drawn_ && seconds - drawn_at_ < 0.1) return;
  drawn_ = true;
  drawn_at_ = seconds;

  const std::string progress =
      std::isnan(fraction) ? clock_time(seconds) + "  " : gauge(std::clamp(fraction, 0.0, 1.0), seconds);
  // Wrapping is off while the line is written: one that spilled over could not be drawn over or erased. The cursor
  // goes back to the start, where an echoed ^C cannot spill either.
  std::fputs(fmt::format("\r\033[?7l{}{}\033[K\033[?7h\r", progress, status).c_str(), stream_);
  std::fflush(stream_);
}

void ProgressBar::erase() {
  if (!drawn_) return;
  drawn_ = false;
  std::fputs("\r\033[K", stream_);
  std::fflush(stream_);
}

}  // namespace myriad
