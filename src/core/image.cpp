#include "rastrum/image.h"

#include <string>

#include "rastrum/error.h"

namespace rastrum {

void CheckImageSize(int width, int height) {
  if (width >= 1 && height >= 1 && width <= kMaxImageSide && height <= kMaxImageSide) return;
  throw Error("image size " + std::to_string(width) + "x" + std::to_string(height) +
              ": each side must be from 1 to " + std::to_string(kMaxImageSide) + " pixels");
}

}  // namespace rastrum
