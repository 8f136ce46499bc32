#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>

namespace rastrum {

// Width and height, from the header alone. Throws an Error that starts with `name` unless the
// header is good and each side is from 1 to kMaxImageSide.
std::pair<int, int> ImageSize(std::span<const std::byte> bytes, const std::string& name);

}  // namespace rastrum
