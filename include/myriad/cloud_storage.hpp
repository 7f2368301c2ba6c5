#pragma once
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "myriad/buffer.hpp"
#include "myriad/engine/cloud.hpp"
#include "myriad/shared_cloud.hpp"

namespace myriad::engine {

/// Owns the arrays of a `Cloud`, or of one for each of some filters, in one allocation.
template <int D>
class CloudStorage {
 public:
  explicit CloudStorage(const Device& device, std::size_t filters = 1)
      : bytes_(std::make_shared<Buffer<std::byte>>(device)), filters_(filters) {}

  /// How much more memory a cloud of `count` would take than this one holds.
  std::size_t growth_for(std::uint32_t count) const {
    Cloud<D> cloud{};
    const std::size_t needed = lay_out(cloud, count, nullptr);
    return needed - min(needed, bytes_->capacity());
  }

  /// The old contents are lost, or left to those who share them.
  const Cloud<D>& resize(std::uint32_t count) {
    if (bytes_.use_count() > 1) *this = CloudStorage(bytes_->device(), filters_);
    if (count != cloud_.count) {
      cloud_.count = 0;
      Cloud<D> cloud{};
      lay_out(cloud_, count, bytes_->resize(lay_out(cloud, count, nullptr)));
    }
    return cloud_;
  }

  const Cloud<D>& cloud() const { return cloud_; }

  SharedCloud share() const {
    const Device& device = bytes_->device();
    const auto weights = std::make_shared<Buffer<float>>(device, std::span(cloud_.log2_weight, cloud_.count));
    // A tile that explains nothing still holds its weights from before the measurement.
    const bool rejected = copy_to_host(device, cloud_.summary, 1)[0].rejected;
    const auto tiles = copy_to_host(device, cloud_.tiles, tiles_for(cloud_.count));
    const std::vector<float> nothing(tile_size, -infinity);
    for (std::uint32_t first = 0; first < cloud_.count; first += tile_size) {
      if (tiles[first / tile_size].rejected == rejected) continue;
      device.copy(weights->data() + first, nothing.data(), min(tile_size, cloud_.count - first) * sizeof(float));
    }
    SharedCloud shared{&device, cloud_.count, {}, {weights, weights->data()}};
    for (int d = 0; d < D; ++d) shared.fields.emplace_back(bytes_, cloud_.field(d));
    return shared;
  }

 private:
  /// Points the cloud's arrays into `memory`, if there is any, and returns the bytes that they take.
  std::size_t lay_out(Cloud<D>& cloud, std::uint32_t count, std::byte* memory) const {
    constexpr std::size_t line = 128;
    const std::size_t tiles = tiles_for(count);
    cloud.count = count;
    // One line more than whole tiles, or the fields of a particle would all compete for one set of the cache.
    cloud.stride = tiles * tile_size + line / sizeof(float);
    std::size_t used = 0;
    const auto place = [&]<class T>(T*& array, std::size_t size) {
      if (memory) array = reinterpret_cast<T*>(memory + used);
      used += (filters_ * size * sizeof(T) + line - 1) / line * line;
    };
    place(cloud.fields, D * cloud.stride);
    place(cloud.log2_weight, cloud.stride);
    place(cloud.cdf, cloud.stride);
    place(cloud.tiles, tiles);
    place(cloud.tile_start, tiles);
    place(cloud.tile_shift, tiles);
    place(cloud.summary, 1);
    return used;
  }

  std::shared_ptr<Buffer<std::byte>> bytes_;
  std::size_t filters_;
  Cloud<D> cloud_{};
};

}  // namespace myriad::engine
