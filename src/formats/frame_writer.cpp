#include "formats/frame_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.h"
#include "formats/image/animated.h"
#include "rastrum/error.h"
#include "rastrum/image_io.h"

namespace rastrum {
namespace {

// Browsers slow down a GIF whose frames last under two hundredths of a second.
constexpr double kMaxGifFps = 50;
constexpr size_t kMostWaitingPixels = size_t{1} << 24;

// Each frame's start is rounded, not its length, so that no error adds up.
int Duration(size_t frame, double ticks_per_frame) {
  const auto start = [=](size_t n) {
    return std::llround(static_cast<double>(n) * ticks_per_frame);
  };
  return static_cast<int>(start(frame + 1) - start(frame));
}

}  // namespace

bool HoldsManyFrames(std::string_view format) {
  return format == "gif" || format == "webp" || format == "raw";
}

FrameWriter::FrameWriter(OutputFile& file, std::string format, size_t frame_count, double fps)
    : file_(file), format_(std::move(format)), frame_count_(frame_count), fps_(fps) {
  if (format_ == "gif" && frame_count > 1 && fps > kMaxGifFps) {
    throw Error(fmt::format("{}: a GIF plays at most {} frames a second", file.name(), kMaxGifFps));
  }
}

void FrameWriter::Add(Image picture) {
  if (format_ == "raw") {
    file_.Write(std::as_bytes(picture.values()));
    if (++frames_written_ == frame_count_) Finish();
    return;
  }
  const size_t pixels = picture.values().size();
  waiting_.push_back(std::move(picture));
  const bool is_last = frames_written_ + waiting_.size() == frame_count_;
  const bool is_full = std::cmp_greater_equal(waiting_.size(), ThreadCount()) ||
                       waiting_.size() * pixels >= kMostWaitingPixels;
  if (is_last || is_full) WriteWaiting();
  if (is_last) Finish();
}

std::vector<std::byte> FrameWriter::Encode(const Image& picture, size_t frame) const try {
  if (format_ == "gif") {
    return image::EncodeGifFrame(picture, Duration(frame, 100 / fps_), frame == 0,
                                 frame + 1 == frame_count_);
  }
  if (is_animated_webp()) {
    return image::EncodeWebpFrame(picture, Duration(frame, 1000 / fps_), frame == 0);
  }
  return EncodeImage(picture, format_);
} catch (const Error& error) {
  throw Error(fmt::format("{}: {}", file_.name(), error.what()));
}

void FrameWriter::WriteWaiting() {
  std::vector<std::vector<std::byte>> encoded(waiting_.size());
  const auto encode = [&](size_t i, int /*worker*/) {
    encoded[i] = Encode(waiting_[i], frames_written_ + i);
  };
  // A picture on its own leaves the threads to its encoder.
  if (waiting_.size() == 1) {
    encode(0, 0);
  } else {
    ParallelFor(waiting_.size(), encode);
  }
  for (const std::vector<std::byte>& bytes : encoded) Write(bytes);
  frames_written_ += waiting_.size();
  waiting_.clear();
}

void FrameWriter::Write(const std::vector<std::byte>& bytes) {
  bytes_written_ += bytes.size();
  if (is_animated_webp() && bytes_written_ > UINT32_MAX) {
    throw Error(file_.name() + ": a WebP file holds at most 4 GiB");
  }
  if (is_animated_webp() && file_.is_in_place()) {
    held_back_.insert(held_back_.end(), bytes.begin(), bytes.end());
  } else {
    file_.Write(bytes);
  }
}

void FrameWriter::Finish() {
  if (is_animated_webp()) {
    const std::vector<std::byte> start = image::WebpFileStart(bytes_written_);
    if (file_.is_in_place()) {
      std::copy(start.begin(), start.end(), held_back_.begin());
    } else {
      file_.Rewind();
    }
    file_.Write(file_.is_in_place() ? held_back_ : start);
  }
  file_.Close();
}

}  // namespace rastrum
