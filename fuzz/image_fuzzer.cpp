// Every decoder behind DecodeImage(). tests/images/data holds seeds.
#include <cstddef>
#include <cstdint>
#include <span>

#include "rastrum/error.h"
#include "rastrum/image_io.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr uint64_t kMaxPixels = 1 << 16;
  try {
    rastrum::DecodeImage(std::as_bytes(std::span(data, size)), "fuzz", kMaxPixels);
  } catch (const rastrum::Error&) {
    return 0;
  }
  return 0;
}
