// Takes the place of gif.cpp in a build without giflib.
#include "formats/image/animated.h"
#include "formats/missing_library.h"
#include "rastrum/error.h"

namespace rastrum::image {

std::vector<std::byte> EncodeGifFrame(const Image& /*image*/, int /*centiseconds*/,
                                      bool /*is_first*/, bool /*is_last*/) {
  throw Error(MissingLibrary("GIF", "libgif-dev"));
}

}  // namespace rastrum::image
