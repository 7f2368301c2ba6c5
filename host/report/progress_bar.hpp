#pragma once
#include <cstdio>
#include <string_view>

#include "engine/stopwatch.hpp"

namespace myriad {

/// One line that shows how far a job is, and is erased with this object. Only a terminal gets it.
class ProgressBar {
 public:
  explicit ProgressBar(bool quiet = false, std::FILE* stream = stderr);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  /// Redraws at most ten times a second, so call it freely. `fraction` runs from 0 to 1, or is NaN if unknown.
  void update(double fraction, std::string_view status);

  /// Clears the line for other output. The next update draws it again.
  void erase();

 private:
  std::FILE* stream_;
  bool enabled_;
  bool drawn_ = false;
  Stopwatch watch_;
  double drawn_at_ = 0;
};

}  // namespace myriad
