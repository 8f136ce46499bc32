// Truevision TGA: colour-mapped, true-colour and grey, plain or run-length encoded, from any
// corner.
#include "formats/image/codec.h"

namespace rastrum::image {
namespace {

constexpr size_t kHeaderSize = 18;

enum class Kind { kColorMapped = 1, kTrueColor = 2, kGrey = 3 };

struct Header {
  explicit Header(Bytes file)
      : id_size(file[0]),
        map_type(file[1]),
        kind(static_cast<Kind>(file[2] & ~8)),
        run_length((file[2] & 8) != 0),
        map_first(LittleEndian(file, 3, 2)),
        map_count(map_type == 0 ? 0 : LittleEndian(file, 5, 2)),
        map_bits(file[7]),
        size{LittleEndian(file, 12, 2), LittleEndian(file, 14, 2)},
        pixel_bits(file[16]),
        has_alpha_bits((file[17] & 15) != 0),
        right_to_left((file[17] & 16) != 0),
        top_down((file[17] & 32) != 0) {}

  size_t id_size;
  int map_type;
  Kind kind;
  bool run_length;
  size_t map_first;
  size_t map_count;
  size_t map_bits;
  Size size;
  size_t pixel_bits;
  bool has_alpha_bits;
  bool right_to_left;
  bool top_down;
};

bool IsColorDepth(size_t bits) { return bits == 15 || bits == 16 || bits == 24 || bits == 32; }
size_t BytesFor(size_t bits) { return (bits + 7) / 8; }

// TGA has no signature, so this asks whether the header makes sense.
bool Recognizes(Bytes file) {
  if (file.size() < kHeaderSize) return false;
  const Header header(file);
  if (header.map_type > 1 || (header.map_count > 0 && !IsColorDepth(header.map_bits))) return false;
  if (header.kind == Kind::kTrueColor) return IsColorDepth(header.pixel_bits);
  return (header.kind == Kind::kGrey || header.kind == Kind::kColorMapped) &&
         (header.pixel_bits == 8 || header.pixel_bits == 16);
}

Rgba8 ReadColor(Bytes bytes, bool has_alpha_bits) {
  if (bytes.size() > 2) {
    return {bytes[2], bytes[1], bytes[0], bytes.size() == 4 ? bytes[3] : uint8_t{255}};
  }
  const uint32_t bits = LittleEndian(bytes, 0, 2);
  const auto channel = [bits](int shift) {
    return static_cast<uint8_t>((((bits >> shift) & 31) * 255 + 15) / 31);
  };
  const bool clear = has_alpha_bits && (bits >> 15) == 0;
  return {channel(10), channel(5), channel(0), static_cast<uint8_t>(clear ? 0 : 255)};
}

void Decode(Bytes file, Image& image) {
  const Header header(file);
  size_t offset = kHeaderSize + header.id_size;
  const auto take = [&](size_t size) {
    offset += size;
    return Slice(file, offset - size, size);
  };

  std::vector<Rgba8> color_map(header.map_count);
  for (Rgba8& color : color_map) {
    color = ReadColor(take(BytesFor(header.map_bits)), header.has_alpha_bits);
  }
  const auto take_pixel = [&]() -> Rgba8 {
    const Bytes bytes = take(BytesFor(header.pixel_bits));
    if (header.kind == Kind::kTrueColor) return ReadColor(bytes, header.has_alpha_bits);
    if (header.kind == Kind::kGrey) {
      return {bytes[0], bytes[0], bytes[0], bytes.size() == 2 ? bytes[1] : uint8_t{255}};
    }
    const size_t index = LittleEndian(bytes, 0, bytes.size()) - header.map_first;
    if (index >= color_map.size()) throw Error("bad TGA: a pixel is outside the colour map");
    return color_map[index];
  };

  // Packets may run on from one row into the next.
  int left_in_packet = 0;
  bool repeats = false;
  Rgba8 pixel{};
  for (int y = 0; y < image.height(); ++y) {
    Rgba8* row = image.Row(header.top_down ? y : image.height() - 1 - y);
    for (int x = 0; x < image.width(); ++x, --left_in_packet) {
      if (header.run_length && left_in_packet == 0) {
        const uint8_t packet = take(1)[0];
        left_in_packet = (packet & 127) + 1;
        repeats = packet >= 128;
        pixel = take_pixel();
      } else if (!repeats) {
        pixel = take_pixel();
      }
      row[header.right_to_left ? image.width() - 1 - x : x] = pixel;
    }
  }
  IgnoreUnusedAlpha(image);
}

}  // namespace

const Decoder kTgaDecoder{
    .recognizes = Recognizes,
    .read_size = [](Bytes file) { return Header(file).size; },
    .decode = Decode,
};

}  // namespace rastrum::image
