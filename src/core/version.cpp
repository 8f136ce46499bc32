#include "rastrum/version.h"

namespace rastrum {

std::string_view Version() { return RASTRUM_VERSION; }

}  // namespace rastrum
