#pragma once
#include <memory>
#include <string_view>

#include "bags/stream.hpp"
#include "myriad/error.hpp"

namespace myriad {

inline constexpr std::string_view zstd_magic = "\x28\xB5\x2F\xFD";

/// Stops a decompression bomb. All layers of a bag's compression draw on one allowance, which grows with what is read.
class Allowance {
 public:
  static constexpr std::uint64_t free_bytes = 256 << 20, max_ratio = 2000;

  explicit Allowance(Place bag) : bag_(std::move(bag)) {}

  void earn(std::uint64_t stored_bytes) { left_ += max_ratio * stored_bytes; }

  /// Throws InputError if there is not enough left.
  void spend(std::uint64_t unpacked_bytes);

 private:
  Place bag_;
  std::uint64_t left_ = free_bytes;
};

class Decoder;

/// What another stream holds, unpacked. It keeps its memory from one use to the next.
class Unpacker : public Stream {
 public:
  explicit Unpacker(Allowance& allowance);
  ~Unpacker() override;

  /// `codec` is "zstd", "lz4" or "bz2". Only bytes that are `stored` as they are on the disk earn an allowance.
  void start(std::string_view codec, Stream& packed, bool stored);

 private:
  std::size_t fetch(std::span<std::byte> room) override;

  Allowance& allowance_;
  std::string codec_;
  std::unique_ptr<Decoder> decoder_;
  Stream* packed_ = nullptr;
  bool stored_ = false, in_frame_ = false;
};

}  // namespace myriad
