// Weights become a cloud with no fields, which the engine searches as it does any other.
#include "myriad/resample.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "engine/resample_gpu.hpp"
#include "myriad/cloud_storage.hpp"
#include "myriad/engine/combine.hpp"
#include "myriad/engine/cpu_resampling.hpp"
#include "myriad/engine/threads.hpp"
#include "myriad/filter_settings.hpp"

namespace myriad {
namespace {

using engine::tile_size, engine::tiles_for;
using Cloud = engine::Cloud<0>;

/// Rounds the running sum, to 31 bits. To round each weight, as a filter's pass does, would lose all the tiny ones.
/// The tile's `heaviest` becomes the power of two just above its sum.
void sum_tile(std::span<const double> weights, const Cloud& cloud, std::uint32_t index) {
  const std::uint32_t begin = index * tile_size, size = std::min(tile_size, cloud.count - begin);
  double sums[tile_size];
  std::uint32_t largest = 0;  // Of the signs and exponents, so it shows negative and NaN weights too.
  for (std::size_t i = 0; i < size; ++i) {
    sums[i] = weights[begin + i] + 0.0;  // Makes -0 positive.
    largest = std::max<std::uint32_t>(largest, bytes_as<std::uint64_t>(sums[i]) >> 52);
  }
  auto& tile = cloud.tiles[index] = {};
  tile.invalid = largest >= 0x7FF;
  if (tile.invalid) return;

  const int exponent = static_cast<int>(largest) - 1023;
  const double unit = std::ldexp(1.0, -exponent);  // The sum then neither overflows nor is subnormal.
  double sum = 0;
  for (std::uint32_t i = 0; i < size; ++i) sums[i] = sum += unit * sums[i];
  int bits = 0;
  std::frexp(sum, &bits);
  const double scale = std::ldexp(1.0, 31 - bits);
  std::uint32_t* const cdf = cloud.cdf + begin;
  for (std::uint32_t i = 0; i < size; ++i) cdf[i] = static_cast<std::int32_t>(scale * sums[i]);
  tile.sum = cdf[size - 1];
  std::fill(cdf + size, cdf + tile_size, tile.sum);
  tile.heaviest = sum > 0 ? static_cast<float>(exponent + bits) : -infinity;
}

/// Brings the tiles to one scale.
void join_tiles(std::span<const double> weights, const Cloud& cloud) {
  const std::uint32_t tiles = tiles_for(cloud.count);
  if (std::any_of(cloud.tiles, cloud.tiles + tiles, [](const auto& tile) { return tile.invalid; })) {
    const auto bad = std::find_if_not(weights.begin(), weights.end() - 1,
                                      [](double weight) { return weight >= 0 && std::isfinite(weight); });
    throw InputError(fmt::format("weights[{}] is {}; give finite weights of 0 or more, and not their logs",
                                 bad - weights.begin(), *bad));
  }
  const auto& top = cloud.tiles[engine::heaviest_tile(cloud, 0, tiles).index()];
  if (top.sum == 0) throw InputError("every weight is 0; give at least one above 0");
  cloud.summary->total = 0;
  for (std::uint32_t t = 0; t < tiles; ++t) {
    constexpr float gone = -60;
    cloud.tile_shift[t] = engine::headroom + static_cast<int>(max(cloud.tiles[t].heaviest - top.heaviest, gone));
    cloud.summary->total += engine::shifted(cloud.tiles[t].sum, cloud.tile_shift[t]);
  }
  engine::place_tiles(cloud, 0, 0, tiles);
}

#if MYRIAD_CUDA
void search_on_gpu(const Device& device, const Cloud& cloud, const engine::Draws& draws,
                   std::span<std::int64_t> ancestors) {
  engine::CloudStorage<0> storage(device);
  const Cloud& copy = storage.resize(cloud.count);
  const std::size_t tiles = tiles_for(cloud.count);
  device.copy(copy.cdf, cloud.cdf, tiles * tile_size * sizeof *cloud.cdf);
  device.copy(copy.tile_start, cloud.tile_start, tiles * sizeof *cloud.tile_start);
  device.copy(copy.tile_shift, cloud.tile_shift, tiles * sizeof *cloud.tile_shift);
  device.copy(copy.summary, cloud.summary, sizeof *cloud.summary);
  Buffer<std::int64_t> found(device);
  engine::find_ancestors_on_gpu(copy, draws, found.resize(draws.count));
  device.copy(ancestors.data(), found.data(), ancestors.size_bytes());
}
#endif

void search_on_cpu(int threads, const Cloud& cloud, const engine::Draws& draws, std::span<std::int64_t> ancestors) {
  engine::parallel_for(threads, tiles_for(draws.count), [&](std::uint32_t tile) {
    const std::uint32_t begin = tile * tile_size, size = std::min(tile_size, draws.count - begin);
    std::copy_n(engine::cpu::find_tile_ancestors(cloud, draws, begin, size).begin(), size, &ancestors[begin]);
  });
}

/// std::random_device can take ten times as long as a whole small call.
std::uint64_t fresh_seed() {
  std::uint64_t seed = 0;
  if (getentropy(&seed, sizeof seed) != 0) throw InputError("seed is not set, and the system gives none; give one");
  return seed;
}

}  // namespace

void resample(std::span<const double> weights, std::span<std::int64_t> ancestors, const ResampleSettings& settings) {
  const std::size_t count = ancestors.size();
  if (weights.empty() || weights.size() > max_particles)
    throw InputError(fmt::format("weights has {} numbers; give from 1 to {}", weights.size(), max_particles));
  if (count > max_particles)
    throw InputError(fmt::format("ancestors has {} places; give at most {}", count, max_particles));
  check({.threads = settings.threads});
  const Device& host = device_for(Backend::cpu);
  [[maybe_unused]] const Device& device = device_for(settings.backend);
  engine::CloudStorage<0> storage(host);
  // To ask the system takes longer than a small call does.
  if (const std::size_t bytes = storage.growth_for(weights.size()) + ancestors.size_bytes(); bytes > 64 << 20)
    require_memory(host, bytes, fmt::format("{} weights and {} draws", weights.size(), count));

  const int threads = thread_count(settings.threads);
  const Cloud& cloud = storage.resize(weights.size());
  engine::parallel_for(threads, tiles_for(cloud.count), [&](std::uint32_t tile) { sum_tile(weights, cloud, tile); });
  join_tiles(weights, cloud);
  if (count == 0) return;

  const engine::Draws draws{
      settings.scheme, static_cast<std::uint32_t>(count), {settings.seed ? *settings.seed : fresh_seed(), 0}};
#if MYRIAD_CUDA
  if (device.backend() == Backend::cuda) return search_on_gpu(device, cloud, draws, ancestors);
#endif
  search_on_cpu(threads, cloud, draws, ancestors);
}

}  // namespace myriad
