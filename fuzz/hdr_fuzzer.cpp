// The Radiance reader, which DecodeImage() does not reach.
#include <cstddef>
#include <cstdint>

#include "formats/image/float_codec.h"
#include "rastrum/error.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr uint64_t kMaxPixels = 1 << 16;
  try {
    rastrum::image::DecodeRadiance({data, size}, kMaxPixels);
  } catch (const rastrum::Error&) {
    return 0;
  }
  return 0;
}
