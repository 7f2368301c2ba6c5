#include "localization/modes.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <unordered_map>

namespace myriad {
namespace {

constexpr float bin_metres = 0.25F;
constexpr std::int64_t yaw_bins = 36;

/// A bin's three indices, packed so that a step in x or y is an addition.
using Key = std::int64_t;
constexpr Key y_step = 64, x_step = y_step << 26;

Key key_of(const PlanarPose<float>& pose) {
  const auto index = [](float metres) { return Key{index_within(metres / bin_metres + (1 << 16), 1 << 24)}; };
  return index(pose.x) * x_step + index(pose.y) * y_step +
         index_within((pose.yaw + pi) * (yaw_bins / (2 * pi)), yaw_bins - 1);
}

constexpr int no_mode = -1;

struct Bin {
  Key key;
  int draws = 0, mode = no_mode;
};

using Bins = std::unordered_map<Key, Bin>;

/// Gives `mode` the bins that touch `peak`, and so on outward. Sparse bins join but lead nowhere, or the thin haze of
/// a search would weld all places into one, whose mean is none of them.
void flood(Bins& bins, Bin& peak, int mode) {
  constexpr int sparse = 8;
  peak.mode = mode;
  for (std::vector<Key> open{peak.key}; !open.empty();) {
    const Key yaw = open.back() & (y_step - 1), place = open.back() - yaw;
    open.pop_back();
    for (int n = 0; n < 27; ++n) {
      const Key near =
          place + (n / 9 - 1) * x_step + (n / 3 % 3 - 1) * y_step + (yaw + yaw_bins + n % 3 - 1) % yaw_bins;
      const auto found = bins.find(near);
      if (found == bins.end() || found->second.mode != no_mode) continue;
      found->second.mode = mode;
      if (found->second.draws * sparse >= peak.draws) open.push_back(near);
    }
  }
}

/// Sums of offsets from a mode's first draw, which keeps headings about half a turn together.
struct Sums {
  PlanarPose<float> origin{};
  double count = 0;
  Eigen::Vector3d first = Eigen::Vector3d::Zero();
  Eigen::Matrix3d second = Eigen::Matrix3d::Zero();

  void add(const PlanarPose<float>& pose) {
    if (count == 0) origin = pose;
    const Eigen::Vector3d offset(pose.x - origin.x, pose.y - origin.y, wrap_angle(pose.yaw - origin.yaw));
    count += 1;
    first += offset;
    second.noalias() += offset * offset.transpose();
  }

  Mode mode(double all_draws) const {
    const Eigen::Vector3d mean = first / count;
    return {{origin.x + mean.x(), origin.y + mean.y(), wrapped(origin.yaw + mean.z())},
            second / count - mean * mean.transpose(),
            count / all_draws};
  }
};

}  // namespace

Modes find_modes(std::span<const PlanarPose<float>> draws) {
  Bins bins(draws.size() / 4);
  std::vector<Bin*> bin_of, densest_first;
  for (const auto& draw : draws) {
    const Key key = key_of(draw);
    Bin& bin = bins.try_emplace(key, Bin{key}).first->second;
    if (bin.draws++ == 0) densest_first.push_back(&bin);
    bin_of.push_back(&bin);
  }
  std::ranges::stable_sort(densest_first, std::greater{}, &Bin::draws);

  std::vector<Sums> sums;
  for (Bin* bin : densest_first) {
    if (bin->mode != no_mode) continue;
    // A ripple in the haze around the real peaks would gather all of that haze.
    if (bin->draws * 4 < densest_first.front()->draws) break;
    flood(bins, *bin, static_cast<int>(sums.size()));
    sums.emplace_back();
  }
  for (std::size_t i = 0; i < draws.size(); ++i) {
    if (bin_of[i]->mode != no_mode) sums[bin_of[i]->mode].add(draws[i]);
  }

  Modes modes{{}, bins.size()};
  for (const Sums& mode : sums) modes.heaviest_first.push_back(mode.mode(draws.size()));
  std::ranges::stable_sort(modes.heaviest_first, std::greater{}, &Mode::weight);
  return modes;
}

double share_around(const Pose2& pose, std::span<const PlanarPose<float>> draws) {
  const auto is_near = [&](const PlanarPose<float>& draw) {
    return square(draw.x - pose.x) + square(draw.y - pose.y) < 1 && std::abs(wrap_angle(draw.yaw - pose.yaw)) < 0.5;
  };
  return static_cast<double>(std::ranges::count_if(draws, is_near)) / draws.size();
}

double kld_count(std::size_t bins, double error) {
  if (bins < 2) return 1;
  // The 99% quantile of chi-squared, after Wilson and Hilferty.
  constexpr double normal_quantile = 2.326348;
  const double freedom = bins - 1, variance = 2 / (9 * freedom);
  return freedom * std::pow(1 - variance + normal_quantile * std::sqrt(variance), 3) / (2 * error);
}

}  // namespace myriad
