#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace rastrum {

// Runs `work` in a forked copy of this process and returns what it returns, so that foreign code
// that crashes, hangs or asks for too much memory harms nothing. Throws an Error if it does, or if
// it throws.
std::string RunInChildProcess(const std::function<std::string()>& work, unsigned cpu_seconds,
                              uint64_t more_memory_bytes);

}  // namespace rastrum
