// Takes the place of webp.cpp in a build without libwebp.
#include "formats/image/codec.h"
#include "formats/missing_library.h"

namespace rastrum::image {
namespace {

[[noreturn]] void Refuse() { throw Error(MissingLibrary("WebP", "libwebp-dev")); }

}  // namespace

const Decoder kWebpDecoder{
    .recognizes = IsWebp,
    .read_size = [](Bytes /*file*/) -> Size { Refuse(); },
    .decode = [](Bytes /*file*/, Image& /*image*/) { Refuse(); },
};

std::vector<std::byte> EncodeWebp(const Image& /*image*/) { Refuse(); }

}  // namespace rastrum::image
