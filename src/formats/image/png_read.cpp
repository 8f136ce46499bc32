// PNG through libpng. Gamma and colour profiles are ignored, as glTF asks.
#include <png.h>

#include <bit>
#include <cstring>
#include <string>

#include "formats/image/codec.h"
#include "formats/image/png_deep.h"
#include "formats/image/png_fast_read.h"

namespace rastrum::image {
namespace {

class PngReader {
 public:
  explicit PngReader(Bytes file)
      : rest_(file),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, OnError, OnWarning)),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Size ReadHeader() {
    if (setjmp(png_jmpbuf(png_)) != 0) throw Error(message_);
    png_set_read_fn(png_, this, OnRead);
    // Skips text and profiles, which can unpack to any size.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png_, PNG_IGNORE_ADLER32, PNG_OPTION_ON);  // the chunks' CRCs cover the data
#endif
    png_read_info(png_, info_);
    return {png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
  }

  template <class Pixel>
  void ReadPixels(Grid<Pixel>& image) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw Error(message_);
    png_set_expand(png_);
    if (sizeof(Pixel) == sizeof(Rgba8)) {
      png_set_scale_16(png_);
    } else if (std::endian::native == std::endian::little) {
      png_set_swap(png_);
    }
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 0xFFFF, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < image.height(); ++y) {
        png_read_row(png_, reinterpret_cast<png_bytep>(image.Row(y)), nullptr);
      }
    }
  }

 private:
  static void OnRead(png_structp png, png_bytep destination, size_t size) {
    Bytes& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (size > rest.size()) png_error(png, kCutShort);
    std::memcpy(destination, rest.data(), size);
    rest = rest.subspan(size);
  }
  static void OnError(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->message_.assign("bad PNG: ").append(message);
    png_longjmp(png, 1);
  }
  static void OnWarning(png_structp /*png*/, png_const_charp /*message*/) {}

  Bytes rest_;
  std::string message_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

const Decoder kPngDecoder{
    .recognizes = [](Bytes file) { return HasTextAt(file, 0, "\x89PNG"); },
    .read_size = [](Bytes file) { return PngReader(file).ReadHeader(); },
    .decode =
        [](Bytes file, Image& image) {
          if (TryDecodeCommonPng(file, image)) return;
          PngReader reader(file);
          reader.ReadHeader();
          reader.ReadPixels(image);
        },
};

bool IsDeepPng(Bytes file) {
  constexpr size_t kBitDepthOffset = 24;
  return kPngDecoder.recognizes(file) && HasTextAt(file, kBitDepthOffset, "\x10");
}

Grid<Rgba16> DecodeDeepPng(Bytes file) {
  PngReader reader(file);
  const Size size = reader.ReadHeader();
  auto image =
      Grid<Rgba16>::Uninitialized(static_cast<int>(size.width), static_cast<int>(size.height));
  reader.ReadPixels(image);
  return image;
}

}  // namespace rastrum::image
