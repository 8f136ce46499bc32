// Reads OpenEXR through the library's C interface, in half precision. The library is loaded by the
// first read: linking it would slow every start of a program.
#include "formats/image/float_codec.h"

#ifdef RASTRUM_OPENEXR_LIBRARY

#include <ImfCRgbaFile.h>
#include <dlfcn.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>

namespace rastrum::image {
namespace {

void* Find(const char* name) {
  static void* const kLibrary = dlopen(RASTRUM_OPENEXR_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  void* function = kLibrary != nullptr ? dlsym(kLibrary, name) : nullptr;
  if (function == nullptr) {
    throw Error("reading EXR needs " RASTRUM_OPENEXR_LIBRARY ": install the libopenexr package");
  }
  return function;
}

#define RASTRUM_OPENEXR(function) reinterpret_cast<decltype(&(function))>(Find(#function))

[[noreturn]] void Fail() {
  throw Error(std::string("the image is damaged or cut short: ") +
              RASTRUM_OPENEXR(ImfErrorMessage)());
}

}  // namespace

FloatImage ReadExr(const std::filesystem::path& path, uint64_t max_pixels) {
  // The library keeps one error message for all threads.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const auto close = RASTRUM_OPENEXR(ImfCloseInputFile);
  const std::unique_ptr<ImfInputFile, decltype(close)> file(
      RASTRUM_OPENEXR(ImfOpenInputFile)(path.c_str()), close);
  if (!file) Fail();
  if ((RASTRUM_OPENEXR(ImfInputChannels)(file.get()) & (IMF_WRITE_RGB | IMF_WRITE_Y)) == 0) {
    throw Error("the image has no channel named R, G, B or Y");
  }
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
  const ImfHeader* header = RASTRUM_OPENEXR(ImfInputHeader)(file.get());
  RASTRUM_OPENEXR(ImfHeaderDataWindow)(header, &left, &top, &right, &bottom);
  CheckSize({int64_t{right} - left + 1, int64_t{bottom} - top + 1}, max_pixels);

  auto halves = Grid<ImfRgba>::Uninitialized(right - left + 1, bottom - top + 1);
  ImfRgba* origin = halves.Row(-top) - left;
  if (RASTRUM_OPENEXR(ImfInputSetFrameBuffer)(file.get(), origin, 1, halves.width()) == 0 ||
      RASTRUM_OPENEXR(ImfInputReadPixels)(file.get(), top, bottom) == 0) {
    Fail();
  }

  const auto widen = RASTRUM_OPENEXR(ImfHalfToFloat);
  auto image = FloatImage::Uninitialized(halves.width(), halves.height());
  std::ranges::transform(halves.values(), image.values().begin(), [&](const ImfRgba& half) {
    constexpr float kLargestHalf = 65504;
    const float alpha = widen(half.a);
    const auto straight = [&](ImfHalf value) {
      return std::min(widen(value), kLargestHalf) / (alpha > 0 ? alpha : 1);
    };
    return Color(straight(half.r), straight(half.g), straight(half.b), alpha);
  });
  return image;
}

}  // namespace rastrum::image

#else

#include "formats/missing_library.h"

namespace rastrum::image {

FloatImage ReadExr(const std::filesystem::path& /*path*/, uint64_t /*max_pixels*/) {
  throw Error(MissingLibrary("reading EXR", "libopenexr-dev"));
}

}  // namespace rastrum::image

#endif
