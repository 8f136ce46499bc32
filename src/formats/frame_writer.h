// Writes pictures of one size into one file as they come.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/output_file.h"
#include "rastrum/image.h"

namespace rastrum {

// Pictures in any other format just follow one another, which suits only a pipe.
bool HoldsManyFrames(std::string_view format);

class FrameWriter {
 public:
  // `format` is one of OutputFormats().
  FrameWriter(OutputFile& file, std::string format, size_t frame_count, double fps);

  // Closes the file after the last frame.
  void Add(Image picture);

 private:
  bool is_animated_webp() const { return format_ == "webp" && frame_count_ > 1; }
  std::vector<std::byte> Encode(const Image& picture, size_t frame) const;
  void WriteWaiting();
  void Write(const std::vector<std::byte>& bytes);
  void Finish();

  OutputFile& file_;
  std::string format_;
  size_t frame_count_;
  double fps_;
  size_t frames_written_ = 0;
  uint64_t bytes_written_ = 0;
  std::vector<Image> waiting_;  // to be encoded side by side
  // A WebP file starts with its size, so a pipe gets nothing until that is known.
  std::vector<std::byte> held_back_;
};

}  // namespace rastrum
