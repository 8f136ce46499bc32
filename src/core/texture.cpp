#include "rastrum/texture.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>
#include <vector>

#include "core/parallel.h"

namespace rastrum {
namespace {

using Texel = MipChain::Texel;

constexpr size_t kRowsPerTask = 32;

Texel* Row(MipChain& chain, int level, size_t y) {
  return &chain.texels[chain.first_texel[level] + y * (chain.width[level] + 1)];
}

// Calls fill(y, row) for each row of a level, then adds the column and row that repeat the first.
template <class Fill>
void FillLevel(MipChain& chain, int level, const Fill& fill) {
  const int width = chain.width[level];
  ParallelForRanges(chain.height[level], kRowsPerTask, [&](size_t begin, size_t end) {
    for (size_t y = begin; y < end; ++y) {
      Texel* row = Row(chain, level, y);
      fill(static_cast<int>(y), row);
      row[width] = row[0];
    }
  });
  std::copy_n(Row(chain, level, 0), width + 1, Row(chain, level, chain.height[level]));
}

void DecodeTopLevel(const Image& image, Encoding encoding, MipChain& chain) {
  std::array<int16_t, 256> linear{};
  std::array<int16_t, 256> color{};
  for (int byte = 0; byte < 256; ++byte) {
    linear[byte] = static_cast<int16_t>((byte * MipChain::kOne + 127) / 255);
    const float light = SrgbByteToLinear(static_cast<uint8_t>(byte));
    color[byte] = encoding == Encoding::kSrgb
                      ? static_cast<int16_t>(std::lround(light * MipChain::kOne))
                      : linear[byte];
  }
  FillLevel(chain, 0, [&](int y, Texel* row) {
    std::transform(image.Row(y), image.Row(y) + image.width(), row, [&](Rgba8 pixel) {
      return Texel{color[pixel.r], color[pixel.g], color[pixel.b], linear[pixel.a]};
    });
  });
}

// How much of texels 2i, 2i + 1 and 2i + 2 lies under texel i of the next level, in 256ths. The
// third counts only when `size` is odd; when it is 1, the second is the repeated border.
std::array<int, 3> BoxWeights(int i, int size) {
  if (size % 2 == 0 || size == 1) return {128, 128, 0};
  const int first = (256 * (size / 2 - i) + size / 2) / size;
  const int last = (256 * (i + 1) + size / 2) / size;
  return {first, 256 - first - last, last};
}

void HalveEvenRow(const Texel* upper, const Texel* lower, int width, Texel* row) {
  for (int x = 0; x < width; ++x, upper += 2, lower += 2) {
    for (int c = 0; c < 4; ++c) {
      row[x][c] =
          static_cast<int16_t>((upper[0][c] + upper[1][c] + lower[0][c] + lower[1][c] + 2) >> 2);
    }
  }
}

// A box filter, which keeps the mean colour at any size.
void Halve(MipChain& chain, int level) {
  const int source = level - 1;
  const int source_width = chain.width[source];
  const int source_height = chain.height[source];
  FillLevel(chain, level, [&](int y, Texel* row) {
    const auto source_row = [&](int offset) { return Row(chain, source, 2 * y + offset); };
    if (source_width % 2 == 0 && source_height % 2 == 0) {
      HalveEvenRow(source_row(0), source_row(1), chain.width[level], row);
      return;
    }
    const auto weights_y = BoxWeights(y, source_height);
    for (int x = 0; x < chain.width[level]; ++x) {
      const auto weights_x = BoxWeights(x, source_width);
      std::array<int, 4> sum{};
      for (int j = 0; j < 3; ++j) {
        for (int i = 0; i < 3; ++i) {
          const int weight = weights_x[i] * weights_y[j];
          if (weight == 0) continue;
          for (int c = 0; c < 4; ++c) sum[c] += weight * source_row(j)[2 * x + i][c];
        }
      }
      for (int c = 0; c < 4; ++c) row[x][c] = static_cast<int16_t>((sum[c] + 32768) >> 16);
    }
  });
}

MipChain BuildMipChain(const Image& image, Encoding encoding) {
  MipChain chain;
  int32_t texels = 0;
  for (int side = std::max(image.width(), image.height()); side >= 1; side /= 2) {
    const int level = chain.levels++;
    chain.width[level] = std::max(1, image.width() >> level);
    chain.height[level] = std::max(1, image.height() >> level);
    chain.first_texel[level] = texels;
    texels += (chain.width[level] + 1) * (chain.height[level] + 1);
  }
  chain.texels.resize(texels);
  DecodeTopLevel(image, encoding, chain);
  for (int level = 1; level < chain.levels; ++level) Halve(chain, level);
  return chain;
}

}  // namespace

struct Texture::State {
  Image image;
  Encoding encoding = Encoding::kSrgb;
  std::once_flag built;
  MipChain mip_chain;
};

Texture::Texture(Image image, Encoding encoding) : state_(std::make_shared<State>()) {
  CheckImageSize(image.width(), image.height());
  state_->image = std::move(image);
  state_->encoding = encoding;
}

const Image& Texture::image() const { return state_->image; }

Encoding Texture::encoding() const { return state_->encoding; }

const MipChain& Texture::mip_chain() const {
  std::call_once(state_->built, [this] { state_->mip_chain = BuildMipChain(image(), encoding()); });
  return state_->mip_chain;
}

}  // namespace rastrum
