#pragma once

#include <sys/types.h>

#include <cerrno>
#include <cstdint>
#include <functional>
#include <string>

namespace rastrum {

// Runs `work` in a forked copy of this process and returns what it returns, so that foreign code
// that crashes, hangs or asks for too much memory harms nothing. Throws an Error if it does, or if
// it throws.
std::string RunInChildProcess(const std::function<std::string()>& work, unsigned cpu_seconds,
                              uint64_t more_memory_bytes);

// Has a forked child killed when its parent ends, in whatever way.
void EndWith(pid_t parent);

// Repeats a read or a write until all the bytes have passed.
template <class Call, class Byte>
bool Transfer(const Call& call, int pipe, Byte* bytes, size_t size) {
  while (size > 0) {
    const ssize_t count = call(pipe, bytes, size);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    bytes += count;
    size -= count;
  }
  return true;
}

}  // namespace rastrum
