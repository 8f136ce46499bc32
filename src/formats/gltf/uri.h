#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "rastrum/memory.h"

namespace rastrum::gltf {

bool IsDataUri(std::string_view uri);
// Nothing if it is malformed.
std::optional<BulkVector<std::byte>> DecodeDataUri(std::string_view uri);

// A % that two hexadecimal digits do not follow stays as it is.
std::string PercentDecode(std::string_view text);

}  // namespace rastrum::gltf
