#include "rastrum/image_io.h"

#include <gmock/gmock.h>
#include <png.h>
#include <zlib.h>

#include <map>
#include <random>

#include "formats/file_bytes.h"
#include "formats/image/png_fast_read.h"
#include "formats/image_size.h"
#include "rastrum/error.h"
#include "rastrum/threads.h"

namespace rastrum {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

constexpr Rgba8 kRed8{255, 0, 0, 255};
constexpr Rgba8 kBlue8{0, 0, 255, 255};

int Distance(Rgba8 a, Rgba8 b) {
  return std::max({abs(a.r - b.r), abs(a.g - b.g), abs(a.b - b.b), abs(a.a - b.a)});
}

Rgba8 Grey(uint8_t value) { return {value, value, value, 255}; }

Image Decode(const std::vector<uint8_t>& bytes) {
  return DecodeImage(std::as_bytes(std::span(bytes)));
}

// Runs of random colours, so that it compresses in part.
Image Streaks(int width, int height) {
  std::mt19937 random(7);
  Image image(width, height);
  uint32_t bits = 0;
  for (Rgba8& pixel : image.values()) {
    if (random() % 4 == 0) bits = static_cast<uint32_t>(random());
    pixel = std::bit_cast<Rgba8>(bits);
  }
  return image;
}

TEST(DecodeImage, ReadsEverySample) {
  const std::map<std::string, std::array<Rgba8, 4>> quarters{
      {"color", {kRed8, {0, 255, 0, 255}, kBlue8, Grey(132)}},
      {"alpha", {kRed8, {0, 255, 0, 128}, kBlue8, {132, 132, 132, 64}}},
      {"grey", {Grey(0), Grey(85), Grey(170), Grey(255)}},
      {"mono", {Grey(0), Grey(255), Grey(255), Grey(0)}}};
  int samples = 0;
  for (const fs::path& path : fs::directory_iterator(IMAGE_SAMPLES)) {
    const std::string name = path.filename().string();
    const auto& expected = quarters.at(name.substr(0, name.find_first_of("_.")));
    const bool lossy =
        name.ends_with(".jpg") || name == "grey_lossy.webp" || name == "color_565.bmp";
    const Image image = LoadImage(path);
    ASSERT_EQ(std::pair(image.width(), image.height()), std::pair(21, 16)) << name;
    EXPECT_EQ(ImageSize(FileBytes(path).bytes(), name), std::pair(21, 16));
    int worst = 0;
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        worst = std::max(worst, Distance(image(x, y), expected[(y < 8 ? 0 : 2) + (x < 8 ? 0 : 1)]));
      }
    }
    EXPECT_LE(worst, lossy ? 3 : 0) << name;
    ++samples;
  }
  EXPECT_GT(samples, 30);
}

TEST(DecodeImage, ACutFileIsAnErrorUnlessNoPixelIsLost) {
  for (const fs::path& path : fs::directory_iterator(IMAGE_SAMPLES)) {
    const FileBytes file(path);
    const Image whole = DecodeImage(file.bytes());
    for (size_t size = 0; size < file.bytes().size(); ++size) {
      try {
        ASSERT_TRUE(DecodeImage(file.bytes().first(size), "cut") == whole)
            << path << " at " << size;
      } catch (const Error& error) {
        ASSERT_THAT(error.what(), StartsWith("cut: "));
      }
    }
  }
}

std::vector<uint8_t> EncodeWithLibpng(const Image& image, int color_type, int filter) {
  std::vector<uint8_t> file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp self, png_bytep bytes, size_t size) {
    std::copy_n(bytes, size,
                back_inserter(*static_cast<std::vector<uint8_t>*>(png_get_io_ptr(self))));
  };
  png_set_write_fn(png, &file, append, nullptr);
  png_set_IHDR(png, info, image.width(), image.height(), 8, color_type, 0, 0, 0);
  png_set_filter(png, 0, filter);
  png_write_info(png, info);
  if (color_type == PNG_COLOR_TYPE_RGB) png_set_filler(png, 0, PNG_FILLER_AFTER);
  for (int y = 0; y < image.height(); ++y) png_write_row(png, &image.Row(y)->r);
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
  return file;
}

TEST(DecodeImage, TheFastPngPathUndoesEveryFilter) {
  Image original = Streaks(201, 150);
  for (Rgba8& pixel : original.values()) pixel.g &= 7;  // makes ties for the Paeth filter
  for (const int type : {PNG_COLOR_TYPE_RGBA, PNG_COLOR_TYPE_RGB}) {
    if (type == PNG_COLOR_TYPE_RGB) {
      for (Rgba8& pixel : original.values()) pixel.a = 255;
    }
    for (const int filter :
         {PNG_FILTER_NONE, PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVG, PNG_FILTER_PAETH}) {
      Image decoded(original.width(), original.height());
      EXPECT_TRUE(image::TryDecodeCommonPng(EncodeWithLibpng(original, type, filter), decoded));
      EXPECT_TRUE(decoded == original) << type << ' ' << filter;
    }
  }
}

TEST(DecodeImage, ReadsTgaRunsAcrossRowsWithUnusedAlpha) {
  const Image image =
      Decode({0,    0, 10, 0,   0, 0,    0,   0, 0, 0, 0, 0, 2, 0, 2, 0, 32, 16 | 32,  //
              0x82, 0, 0,  255, 0, 0x00, 255, 0, 0, 0});
  EXPECT_THAT(std::vector(image.values().begin(), image.values().end()),
              ElementsAre(kRed8, kRed8, kBlue8, kRed8));
}

TEST(DecodeImage, ReadsBmpRle4) {
  std::vector<uint8_t> file(54);
  for (const auto& [offset, value] : std::map<size_t, uint8_t>{
           {0, 'B'}, {1, 'M'}, {10, 62}, {14, 40}, {18, 3}, {22, 2}, {26, 1}, {28, 4}, {30, 2}}) {
    file[offset] = value;
  }
  file.insert(file.end(), {0, 0, 255, 0, 255, 0, 0, 0, 3, 0x01, 0, 0, 0, 3, 0x11, 0x00, 0, 1});
  const Image image = Decode(file);
  EXPECT_THAT(std::vector(image.values().begin(), image.values().end()),
              ElementsAre(kBlue8, kBlue8, kRed8, kRed8, kBlue8, kRed8));
}

TEST(DecodeImage, ToleratesPaddingBetweenJpegSegments) {
  const Image original(8, 8, Grey(100));
  std::vector<std::byte> file = EncodeImage(original, "jpg");
  constexpr int kAfterJfifSegment = 20;
  file.insert(file.begin() + kAfterJfifSegment, 3, std::byte{0});
  EXPECT_TRUE(DecodeImage(file) == original);
}

TEST(DecodeImage, RefusesWhatIsTooLargeOrUnknown) {
  EXPECT_THAT([] { DecodeImage(EncodeImage(Image(10, 10), "png"), "a.png", 99); },
              ThrowsMessage<Error>(HasSubstr("a.png: 10x10 is past the limit")));
  const std::vector<uint8_t> huge{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 24, 0};
  EXPECT_THAT([&] { Decode(huge); }, ThrowsMessage<Error>(HasSubstr("65535x65535")));
  EXPECT_THAT([] { Decode(std::vector<uint8_t>(100, 'x')); },
              ThrowsMessage<Error>(HasSubstr("not a PNG")));
}

TEST(EncodeImage, LosslessFormatsRoundTrip) {
  for (const char* format : {"png", "WebP"}) {
    for (const Image& image : {Streaks(1, 1), Streaks(37, 11), Streaks(3, 12000)}) {
      EXPECT_TRUE(DecodeImage(EncodeImage(image, format)) == image) << format;
    }
  }
}

TEST(EncodeImage, PngBandsMakeOneValidStreamOnAnyThreadCount) {
  const Image image = Streaks(4099, 700);
  const auto encode = [&](int threads) {
    const ThreadLimit limit(threads);
    return EncodeImage(image, "png");
  };
  const std::vector<std::byte> file = encode(1);
  EXPECT_TRUE(file == encode(5));
  EXPECT_TRUE(DecodeImage(file) == image);

  // Our reader forgives a wrong checksum of the stream, but others do not.
  std::string stream;
  for (std::string_view rest = AsText(file).substr(8); !rest.empty();) {
    size_t size = 0;
    for (const char byte : rest.substr(0, 4)) size = size * 256 + static_cast<uint8_t>(byte);
    if (rest.substr(4, 4) == "IDAT") stream += rest.substr(8, size);
    rest.remove_prefix(size + 12);
  }
  std::vector<Bytef> rows(image.values().size_bytes() + 700);
  uLongf size = rows.size();
  EXPECT_EQ(uncompress(rows.data(), &size, reinterpret_cast<Bytef*>(stream.data()), stream.size()),
            Z_OK);
  EXPECT_EQ(size, rows.size());
}

TEST(EncodeImage, JpegShowsTheImageOverWhite) {
  const Image image = DecodeImage(EncodeImage(Image(300, 300, {255, 0, 0, 128}), "jpeg"));
  EXPECT_LE(Distance(image(150, 150), {255, 127, 127, 255}), 2);
  EXPECT_EQ(DecodeImage(EncodeImage(Streaks(400, 400), "jpg")).height(), 400);
}

TEST(SaveImage, NamesTheFileItCannotEncode) {
  EXPECT_THAT([] { SaveImage(Image(1, 1), "a.tiff"); },
              ThrowsMessage<Error>(StartsWith("a.tiff: cannot write images as 'tiff'")));
  EXPECT_THAT([] { SaveImage(Image(), "a.png"); }, ThrowsMessage<Error>(HasSubstr("0x0")));
  EXPECT_THAT([] { SaveImage(Image(16384, 1), "a.webp"); },
              ThrowsMessage<Error>(HasSubstr("16383")));
}

}  // namespace
}  // namespace rastrum
