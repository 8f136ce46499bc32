#pragma once

#include <string_view>

namespace rastrum {

// Such as "1.2.3".
std::string_view Version();

}  // namespace rastrum
