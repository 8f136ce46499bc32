// JPEG through libjpeg-turbo, whose default DCT gives the same bytes on every CPU. EXIF orientation
// is ignored, as it is by the programs that lay out texture coordinates.
#include <array>
#include <csetjmp>
#include <cstdio>
#include <string>

// clang-format off: jerror.h needs jpeglib.h, which needs <cstdio>.
#include <jerror.h>
#include <jpeglib.h>
// clang-format on

#include "formats/image/codec.h"

namespace rastrum::image {
namespace {

constexpr int kQuality = 92;
// Ordinary progressive files have about ten. Each one is a pass over the whole image.
constexpr int kMaxScans = 200;

// Owns a compressor or decompressor, and turns its errors into exceptions.
template <class State>
class Session {
 public:
  Session() {
    state_.err = jpeg_std_error(&errors_);
    state_.client_data = &escape_;
    errors_.error_exit = Escape;
    errors_.emit_message = OnMessage;
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { jpeg_destroy(common()); }

  // An error jumps out of `steps`, so they must own nothing.
  template <class Steps>
  void Run(const Steps& steps) {
    if (setjmp(escape_) != 0) Throw();
    steps(state_);
  }

 private:
  j_common_ptr common() { return reinterpret_cast<j_common_ptr>(&state_); }

  [[noreturn]] void Throw() {
    if (errors_.msg_code == JWRN_JPEG_EOF) throw Error(kCutShort);
    std::array<char, JMSG_LENGTH_MAX> message{};
    errors_.format_message(common(), message.data());
    throw Error(std::string("bad JPEG: ") + message.data());
  }

  static void Escape(j_common_ptr state) {
    std::longjmp(*static_cast<std::jmp_buf*>(state->client_data), 1);
  }

  // libjpeg only warns where it makes up pixels. Its other warnings are about harmless sloppiness.
  static void OnMessage(j_common_ptr state, int /*level*/) {
    const int code = state->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC) {
      Escape(state);
    }
  }

  State state_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
};

void ReadHeader(Bytes file, jpeg_decompress_struct& jpeg) {
  jpeg_create_decompress(&jpeg);
  jpeg_mem_src(&jpeg, file.data(), file.size());
  jpeg_read_header(&jpeg, TRUE);
}

Size ReadSize(Bytes file) {
  Size size;
  Session<jpeg_decompress_struct>().Run([&](jpeg_decompress_struct& jpeg) {
    ReadHeader(file, jpeg);
    size = {jpeg.image_width, jpeg.image_height};
  });
  return size;
}

void LimitScans(j_common_ptr state) {
  if (reinterpret_cast<j_decompress_ptr>(state)->input_scan_number > kMaxScans) {
    ERREXIT1(state, JERR_BAD_PROG_SCRIPT, kMaxScans);
  }
}

uint8_t Multiply(int a, int b) { return static_cast<uint8_t>((a * b + 127) / 255); }

// Adobe's programs, the source of nearly all CMYK files, store 255 for no ink.
void CmykToRgb(Image& image, bool adobe) {
  const int flip = adobe ? 0 : 255;
  for (Rgba8& pixel : image.values()) {
    const int white = pixel.a ^ flip;
    pixel = {Multiply(pixel.r ^ flip, white), Multiply(pixel.g ^ flip, white),
             Multiply(pixel.b ^ flip, white), 255};
  }
}

void Decode(Bytes file, Image& image) {
  jpeg_progress_mgr progress{};
  progress.progress_monitor = LimitScans;
  Session<jpeg_decompress_struct>().Run([&](jpeg_decompress_struct& jpeg) {
    ReadHeader(file, jpeg);
    jpeg.progress = &progress;
    if (jpeg.out_color_space != JCS_CMYK) jpeg.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg);
    for (int y = 0; y < image.height(); ++y) {
      JSAMPROW row = &image.Row(y)->r;
      jpeg_read_scanlines(&jpeg, &row, 1);
    }
    if (jpeg.out_color_space == JCS_CMYK) CmykToRgb(image, jpeg.saw_Adobe_marker != 0);
  });
}

// Collects the compressor's output.
struct Destination : jpeg_destination_mgr {
  Destination() : jpeg_destination_mgr() {
    init_destination = [](j_compress_ptr jpeg) { Grow(jpeg); };
    empty_output_buffer = Grow;
    term_destination = [](j_compress_ptr /*jpeg*/) {};
  }

  static boolean Grow(j_compress_ptr jpeg) {
    constexpr size_t kStep = size_t{1} << 16;
    auto& self = *static_cast<Destination*>(jpeg->dest);
    self.bytes.resize(self.bytes.size() + kStep);
    self.next_output_byte = reinterpret_cast<JOCTET*>(&self.bytes[self.bytes.size() - kStep]);
    self.free_in_buffer = kStep;
    return TRUE;
  }

  std::vector<std::byte> bytes;
};

Rgba8 OverWhite(Rgba8 pixel) {
  const auto blend = [&](int value) {
    return static_cast<uint8_t>(255 - Multiply(255 - value, pixel.a));
  };
  return {blend(pixel.r), blend(pixel.g), blend(pixel.b), 255};
}

}  // namespace

const Decoder kJpegDecoder{
    .recognizes = [](Bytes file) { return HasTextAt(file, 0, "\xFF\xD8"); },
    .read_size = ReadSize,
    .decode = Decode,
};

std::vector<std::byte> EncodeJpeg(const Image& image) {
  Destination destination;
  std::vector<Rgba8> opaque_row(static_cast<size_t>(image.width()));
  Session<jpeg_compress_struct>().Run([&](jpeg_compress_struct& jpeg) {
    jpeg_create_compress(&jpeg);
    jpeg.dest = &destination;
    jpeg.image_width = static_cast<JDIMENSION>(image.width());
    jpeg.image_height = static_cast<JDIMENSION>(image.height());
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, kQuality, TRUE);
    // Renders have sharp coloured edges, which subsampled chroma would smear.
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < image.height(); ++y) {
      std::transform(image.Row(y), image.Row(y) + image.width(), opaque_row.begin(), OverWhite);
      JSAMPROW row = &opaque_row.front().r;
      jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
  });
  destination.bytes.resize(destination.bytes.size() - destination.free_in_buffer);
  return std::move(destination.bytes);
}

}  // namespace rastrum::image
