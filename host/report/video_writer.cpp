// On FFmpeg itself, since OpenCV's writer can neither choose the encoder's effort nor report a failed write.
#include "report/video_writer.hpp"

#include <array>
#include <stdexcept>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

namespace myriad {

struct VideoWriter::Encoder {
  std::filesystem::path file;
  AVFormatContext* container = nullptr;
  AVCodecContext* codec = nullptr;
  SwsContext* converter = nullptr;
  AVFrame* picture = av_frame_alloc();
  AVPacket* packet = av_packet_alloc();
  cv::Mat padded;

  ~Encoder() {
    av_packet_free(&packet);
    av_frame_free(&picture);
    sws_freeContext(converter);
    avcodec_free_context(&codec);
    if (container != nullptr) avio_closep(&container->pb);
    avformat_free_context(container);
  }

  void check_start(bool has_worked) const {
    if (has_worked) return;
    throw std::runtime_error(file.string() +
                             ": cannot start the video; check that its folder is writable and that FFmpeg has H.264");
  }

  void check(bool has_worked) const {
    if (has_worked) return;
    throw std::runtime_error(file.string() + ": the video was cut short; check the free space on its disk");
  }

  /// Null ends the video, and flushes the frames that the encoder holds.
  void encode(const AVFrame* frame) {
    check(avcodec_send_frame(codec, frame) >= 0);
    while (avcodec_receive_packet(codec, packet) >= 0) {
      packet->duration = 1;
      av_packet_rescale_ts(packet, codec->time_base, container->streams[0]->time_base);
      check(av_interleaved_write_frame(container, packet) >= 0);
    }
  }
};

VideoWriter::VideoWriter(const std::filesystem::path& file, cv::Size size, double frames_per_second, Purpose purpose)
    : encoder_(std::make_unique<Encoder>()) {
  Encoder& e = *encoder_;
  e.file = std::filesystem::absolute(file);  // FFmpeg takes what precedes a colon in a relative path for a protocol.
  av_log_set_level(AV_LOG_QUIET);
  const AVCodec* h264 = avcodec_find_encoder(AV_CODEC_ID_H264);
  e.check_start(h264 != nullptr && avformat_alloc_output_context2(&e.container, nullptr, "mp4", nullptr) >= 0);

  e.codec = avcodec_alloc_context3(h264);
  e.picture->width = e.codec->width = size.width;
  e.picture->height = e.codec->height = size.height;
  e.picture->format = e.codec->pix_fmt = AV_PIX_FMT_YUV420P;
  e.picture->pts = 0;
  e.codec->framerate = av_d2q(frames_per_second, 1'000'000);
  e.codec->time_base = av_inv_q(e.codec->framerate);
  e.codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  e.codec->thread_count = 0;  // As many as suit the machine.
  av_opt_set(e.codec, "preset", purpose == Purpose::to_watch ? "veryfast" : "medium", AV_OPT_SEARCH_CHILDREN);
  e.converter = sws_getContext(size.width, size.height, AV_PIX_FMT_BGR24, size.width, size.height, AV_PIX_FMT_YUV420P,
                               SWS_BICUBIC, nullptr, nullptr, nullptr);
  AVStream* stream = avformat_new_stream(e.container, nullptr);
  stream->time_base = e.codec->time_base;
  e.check_start(e.converter != nullptr && avcodec_open2(e.codec, h264, nullptr) >= 0 &&
                av_frame_get_buffer(e.picture, 0) >= 0 &&
                avcodec_parameters_from_context(stream->codecpar, e.codec) >= 0 &&
                avio_open(&e.container->pb, e.file.c_str(), AVIO_FLAG_WRITE) >= 0 &&
                avformat_write_header(e.container, nullptr) >= 0);
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::write(const cv::Mat& frame) {
  Encoder& e = *encoder_;
  if (frame.size() != cv::Size(e.codec->width, e.codec->height) || frame.type() != CV_8UC3)
    throw std::invalid_argument("a video's frames must be 8-bit BGR, of the size that it was opened with");
  // The converter may read a little past the last pixel, so it gets a copy with a spare row.
  e.padded.create(frame.rows + 1, frame.cols, CV_8UC3);
  frame.copyTo(e.padded.rowRange(0, frame.rows));
  const std::array<const std::uint8_t*, 4> planes{e.padded.data};
  const std::array<int, 4> strides{static_cast<int>(e.padded.step)};
  e.check(av_frame_make_writable(e.picture) >= 0);
  sws_scale(e.converter, planes.data(), strides.data(), 0, frame.rows, e.picture->data, e.picture->linesize);
  e.encode(e.picture);
  ++e.picture->pts;
}

void VideoWriter::finish() {
  Encoder& e = *encoder_;
  e.encode(nullptr);
  e.check(av_write_trailer(e.container) >= 0 && avio_closep(&e.container->pb) >= 0 && exists(e.file));
}

}  // namespace myriad
