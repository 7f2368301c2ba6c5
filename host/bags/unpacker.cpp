#include "bags/unpacker.hpp"

#include <bzlib.h>
#include <fmt/core.h>
#include <lz4frame.h>
#include <zstd.h>

#include "formats/text.hpp"

namespace myriad {

class Decoder {
 public:
  struct Step {
    std::size_t used, made;
    bool frame_ended;
  };

  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  virtual Step step(Bytes packed, std::span<std::byte> room) = 0;
};

namespace {

class ZstdDecoder : public Decoder {
 public:
  ZstdDecoder() : context_(ZSTD_createDCtx()) {}
  ~ZstdDecoder() override { ZSTD_freeDCtx(context_); }

  Step step(Bytes packed, std::span<std::byte> room) override {
    ZSTD_inBuffer in{packed.data(), packed.size(), 0};
    ZSTD_outBuffer out{room.data(), room.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_, &out, &in);
    if (ZSTD_isError(status)) throw Malformed(fmt::format("zstd: {}", ZSTD_getErrorName(status)));
    return {in.pos, out.pos, status == 0};
  }

 private:
  ZSTD_DCtx* context_;
};

class Lz4Decoder : public Decoder {
 public:
  Lz4Decoder() { LZ4F_createDecompressionContext(&context_, LZ4F_VERSION); }
  ~Lz4Decoder() override { LZ4F_freeDecompressionContext(context_); }

  Step step(Bytes packed, std::span<std::byte> room) override {
    std::size_t used = packed.size(), made = room.size();
    const std::size_t status = LZ4F_decompress(context_, room.data(), &made, packed.data(), &used, nullptr);
    if (LZ4F_isError(status)) throw Malformed(fmt::format("lz4: {}", LZ4F_getErrorName(status)));
    return {used, made, status == 0};
  }

 private:
  LZ4F_dctx* context_ = nullptr;
};

class Bzip2Decoder : public Decoder {
 public:
  ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&stream_); }

  Step step(Bytes packed, std::span<std::byte> room) override {
    if (stream_.state == nullptr) BZ2_bzDecompressInit(&stream_, 0, 0);
    stream_.next_in = const_cast<char*>(as_text(packed).data());
    stream_.avail_in = packed.size();
    stream_.next_out = reinterpret_cast<char*>(room.data());
    stream_.avail_out = room.size();
    const int status = BZ2_bzDecompress(&stream_);
    if (status < BZ_OK) throw Malformed("bz2: damaged data");
    if (status == BZ_STREAM_END) BZ2_bzDecompressEnd(&stream_);
    return {packed.size() - stream_.avail_in, room.size() - stream_.avail_out, status == BZ_STREAM_END};
  }

 private:
  bz_stream stream_{};
};

std::unique_ptr<Decoder> make_decoder(std::string_view codec) {
  if (codec == "zstd") return std::make_unique<ZstdDecoder>();
  if (codec == "lz4") return std::make_unique<Lz4Decoder>();
  if (codec == "bz2") return std::make_unique<Bzip2Decoder>();
  throw Malformed(fmt::format("the compression {} is none of zstd, lz4 and bz2", excerpt(codec)));
}

}  // namespace

void Allowance::spend(std::uint64_t unpacked_bytes) {
  if (unpacked_bytes > left_) {
    throw InputError(bag_, fmt::format("unpacks to over {} times its size, which is the limit; if it is a real "
                                       "recording, convert it to a bag without compression",
                                       max_ratio));
  }
  left_ -= unpacked_bytes;
}

Unpacker::Unpacker(Allowance& allowance) : allowance_(allowance) {}
Unpacker::~Unpacker() = default;

void Unpacker::start(std::string_view codec, Stream& packed, bool stored) {
  if (!decoder_ || in_frame_ || codec != codec_) decoder_ = make_decoder(codec);
  codec_ = codec;
  packed_ = &packed;
  stored_ = stored;
  in_frame_ = false;
  restart_at(0);
}

std::size_t Unpacker::fetch(std::span<std::byte> room) {
  while (in_frame_ || !packed_->at_end()) {
    in_frame_ = true;  // So that a decoder that throws is not used again.
    const Decoder::Step step = decoder_->step(packed_->peek(1), room);
    in_frame_ = !step.frame_ended;
    packed_->skip(step.used);
    if (stored_) allowance_.earn(step.used);
    allowance_.spend(step.made);
    if (step.made > 0) return step.made;
    if (step.used == 0 && in_frame_) throw Malformed(codec_ + ": the data is cut off");
  }
  return 0;
}

}  // namespace myriad
