// Writing JSON. The library is slow to compile, so only json.cpp includes it.
#pragma once

#include <string>
#include <string_view>

namespace rastrum {

// With its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);

}  // namespace rastrum
